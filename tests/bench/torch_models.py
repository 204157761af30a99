"""The trainer's models and losses in PyTorch: the peer of the benchmarks in single precision, and
the source of the unit tests' expected values in double. docs/models.md defines them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

AUTOENCODERS = ("topoae", "ae", "topopca", "vae", "topovae", "pca")
MOST_LOG_VARIANCE = 20
SLOPE = 0.1

Normal = Callable[[int, int], Tensor]


@dataclass(frozen=True)
class Recipe:
    """The fields of tc_recipe that a step depends on."""

    method: str
    input: tuple[int, int, int]  # height, width, channels
    batch: int
    architecture: str = "dense"
    hidden: tuple[int, ...] = ()
    latent: int = 2
    classes: int = 10
    rectify_first: bool = False
    bounded: bool = False
    weight: float = 0.1
    beta: float = 0.7
    sub_batch: int = 1
    rate: float = 1e-3
    momentum: float = 0.9
    decay: float = 1e-5
    classifier_decay: float = 1e-3

    @property
    def classifies(self) -> bool:
        return self.method not in AUTOENCODERS


def hidden_layers(widths: list[int], recipe: Recipe) -> list[nn.Module]:
    layers = []
    for inputs, outputs in zip(widths, widths[1:], strict=False):
        rectifier = nn.LeakyReLU(SLOPE, True) if recipe.classifies else nn.ReLU(True)
        pair = [nn.BatchNorm1d(outputs), rectifier]
        layers += [nn.Linear(inputs, outputs), *(pair[::-1] if recipe.rectify_first else pair)]
    return layers


def convolutional_layers(recipe: Recipe) -> list[nn.Module]:
    layers = []
    channels = recipe.input[2]

    def convolve(filters: int, window: int = 3, padding: int = 1) -> None:
        nonlocal channels
        layers.append(nn.Conv2d(channels, filters, window, padding=padding))
        layers.extend([nn.BatchNorm2d(filters), nn.LeakyReLU(SLOPE, True)])
        channels = filters

    if recipe.architecture == "cnn13":
        for filters in (128, 256):
            for _ in range(3):
                convolve(filters)
            layers += [nn.MaxPool2d(2), nn.Dropout(0.5)]
        for filters, window in ((512, 3), (256, 1), (128, 1)):
            convolve(filters, window, 0)
    else:
        for filters in (8, 32, 64, 128):
            convolve(filters)
            layers.append(nn.MaxPool2d(2))
    return [*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten()]


def build(recipe: Recipe) -> nn.Module:
    """Its state has the names that a checkpoint has."""
    model = nn.Module()
    widths = [math.prod(recipe.input), *(() if "pca" in recipe.method else recipe.hidden)]
    if recipe.classifies:
        dense = recipe.architecture == "dense"
        layers = hidden_layers(widths, recipe) if dense else convolutional_layers(recipe)
        model.features = nn.Sequential(*layers)
        model.classifier = nn.Sequential(nn.Linear(widths[-1] if dense else 128, recipe.classes))
        return model.to(memory_format=torch.channels_last)
    halves = 2 if "vae" in recipe.method else 1
    back = [recipe.latent, *widths[:0:-1]]
    model.encoder = nn.Sequential(
        *hidden_layers(widths, recipe), nn.Linear(widths[-1], halves * recipe.latent)
    )
    model.decoder = nn.Sequential(
        *hidden_layers(back, recipe), nn.Linear(back[-1], halves * widths[0])
    )
    if recipe.bounded and "pca" not in recipe.method:
        model.decoder.append(nn.Tanh())
    if recipe.method.startswith("topo"):
        model.latent_scale = nn.Parameter(torch.ones(1))
    return model


def optimiser(model: nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    if not recipe.classifies:
        return torch.optim.Adam(
            model.parameters(), recipe.rate, weight_decay=recipe.decay, fused=True
        )
    groups = [
        {"params": model.features.parameters(), "weight_decay": recipe.decay},
        {"params": model.classifier.parameters(), "weight_decay": recipe.classifier_decay},
    ]
    return torch.optim.SGD(groups, recipe.rate, recipe.momentum, nesterov=True, fused=True)


def shaped(rows: Tensor, recipe: Recipe) -> Tensor:
    """Samples with their channels last, as the model takes them. Nothing is copied."""
    if recipe.architecture == "dense":
        return rows.reshape(len(rows), -1)
    return rows.reshape(-1, *recipe.input).permute(0, 3, 1, 2)


def distances(points: Tensor) -> Tensor:
    """Fast in single precision; in double, equal points are exactly as far from a third."""
    mode = "donot_use" if points.dtype == torch.float64 else "use"
    return torch.cdist(points.detach(), points.detach(), 2, f"{mode}_mm_for_euclid_dist")


def spanning_trees(matrices: Tensor) -> tuple[Tensor, Tensor]:
    """Prim's algorithm on a stack of distance matrices at once. Gives the ends of the edges."""
    lengths = matrices.numpy().copy()
    stack, count, _ = lengths.shape
    each = np.arange(stack)
    nearest = np.full((stack, count), np.inf, lengths.dtype)
    parents = np.zeros((stack, count), np.int64)
    vertex = np.zeros(stack, np.int64)
    for _ in range(count - 1):
        lengths[each, :, vertex] = nearest[each, vertex] = np.inf
        offered = lengths[each, vertex]
        np.copyto(parents, vertex[:, None], where=offered < nearest)
        np.minimum(nearest, offered, out=nearest)
        vertex = nearest.argmin(1)
    return torch.from_numpy(parents[:, 1:]), torch.arange(1, count).expand(stack, -1)


def signature(inputs: Tensor, codes: Tensor, scale: Tensor, bounded: bool) -> Tensor:
    wanted = distances(inputs)
    a, b = (ends.flatten() for ends in spanning_trees(torch.stack([wanted, distances(codes)])))
    span = 2 * math.sqrt(inputs.shape[1]) if bounded else wanted.max()
    lengths = (codes.index_select(0, a) - codes.index_select(0, b)).norm(dim=1)
    return functional.mse_loss(lengths / scale, wanted[a, b] / span, reduction="sum") / len(codes)


def connectivity(features: Tensor, recipe: Recipe) -> Tensor:
    runs = features.view(-1, recipe.sub_batch, features.shape[1])
    parents, _ = spanning_trees(distances(runs))
    others = runs.gather(1, parents[..., None].expand(-1, -1, features.shape[1]))
    return ((runs[:, 1:] - others).norm(dim=2) - recipe.beta).abs().sum() / len(runs)


def covariance(features: Tensor, diagonal: bool) -> Tensor:
    matrix = torch.cov(features.T, correction=0)
    variances = matrix.diagonal()
    return (variances if diagonal else matrix - variances.diag()).square().sum()


def jacobian(inputs: Tensor, logits: Tensor, normal: Normal) -> Tensor:
    projections = functional.normalize(normal(*logits.shape))
    (gradient,) = torch.autograd.grad(logits, inputs, projections, create_graph=True)
    return gradient.square().sum() * logits.shape[1] / len(logits) / 2


def gaussians(outputs: Tensor) -> tuple[Tensor, Tensor]:
    means, log_variances = outputs.chunk(2, dim=1)
    return means, log_variances.clamp(-MOST_LOG_VARIANCE, MOST_LOG_VARIANCE)


@dataclass
class Losses:
    fit: Tensor
    outputs: Tensor  # reconstructions or logits
    penalty: Tensor | None = None

    def total(self, recipe: Recipe) -> Tensor:
        return self.fit if self.penalty is None else self.fit + recipe.weight * self.penalty


def autoencoder_losses(model: nn.Module, recipe: Recipe, inputs: Tensor, normal: Normal) -> Losses:
    codes = model.encoder(inputs)
    if "vae" in recipe.method:
        means, log_variances = gaussians(codes)
        encoded = torch.distributions.Normal(means, (log_variances / 2).exp())
        codes = means + encoded.scale * normal(*means.shape)
        outputs, log_variances = gaussians(model.decoder(codes))
        decoded = torch.distributions.Normal(outputs, (log_variances / 2).exp())
        divergence = torch.distributions.kl_divergence(encoded, torch.distributions.Normal(0, 1))
        losses = Losses(
            (divergence.sum() - decoded.log_prob(inputs).sum()) / inputs.numel(), outputs
        )
    else:
        outputs = model.decoder(codes)
        losses = Losses(functional.mse_loss(outputs, inputs), outputs)
    if recipe.method.startswith("topo"):
        losses.penalty = signature(inputs, codes, model.latent_scale, recipe.bounded)
    return losses


def classifier_losses(
    model: nn.Module, recipe: Recipe, inputs: Tensor, classes: Tensor, normal: Normal
) -> Losses:
    method = recipe.method if model.training else "vanilla"
    if method == "jacobian":
        inputs = inputs.detach().requires_grad_()
    features = model.features(inputs)
    logits = model.classifier(features)
    losses = Losses(functional.cross_entropy(logits, classes), logits)
    if method == "topo":
        losses.penalty = connectivity(features, recipe)
    elif method in ("decov", "vr"):
        losses.penalty = covariance(features, method == "vr")
    elif method in ("cw-cr", "cw-vr"):
        losses.penalty = sum(
            covariance(features[classes == each], method == "cw-vr") for each in classes.unique()
        )
    elif method == "jacobian":
        losses.penalty = jacobian(inputs, logits, normal)
    return losses


def batch_losses(
    model: nn.Module, recipe: Recipe, inputs: Tensor, classes: Tensor, normal: Normal = torch.randn
) -> Losses:
    if recipe.classifies:
        return classifier_losses(model, recipe, inputs, classes, normal)
    return autoencoder_losses(model, recipe, inputs, normal)


def embed(model: nn.Module, recipe: Recipe, inputs: Tensor) -> Tensor:
    if recipe.classifies:
        return model.features(inputs)
    return model.encoder(inputs)[:, : recipe.latent]
