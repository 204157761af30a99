"""Prints expected.h: what PyTorch makes of each method, in double precision.

    PYTHONPATH=tests/bench python tests/trainer/models/expected.py > tests/trainer/models/expected.h

Weights and samples come from a formula that agreement.c has too, and random draws repeat the
trainer's. Of each tensor only its length and its product with a random vector are kept.

A rectifier or a maximum that rounding tips the other way changes a gradient by a hundredth. So each
step takes the next batch that leaves none near a tie, and CNN-13's biases lie far from zero.
"""

import contextlib
import copy
import itertools
import math
import zlib
from dataclasses import fields, replace

import numpy as np
import torch
from torch_models import SLOPE, Recipe, batch_losses, build, embed, optimiser, shaped

STEPS = 10
MARGIN = 4e-5
WORD = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
BATCH_STREAM = 2**62 + 1

CODER = Recipe("topoae", (1, 1, 19), 12, hidden=(18,), weight=0.8, rate=3e-3, decay=0.02)
TABLE = replace(CODER, method="topo", batch=16, sub_batch=4, classes=3, beta=2.5, rate=0.02)
TABLE = replace(TABLE, weight=0.1, classifier_decay=0.3)
IMAGES = replace(TABLE, architecture="mnist_cnn", input=(17, 32, 1), hidden=(), batch=8, rate=1e-3)
CASES = [
    replace(CODER, hidden=(18, 5)),
    replace(CODER, rectify_first=True, bounded=True, latent=9),
    replace(CODER, method="ae"),
    replace(CODER, method="topopca", bounded=True),
    replace(CODER, method="pca"),
    replace(CODER, method="vae", bounded=True),
    replace(CODER, method="topovae", latent=3),
    replace(TABLE, method="vanilla", sub_batch=1, hidden=(18, 5)),
    replace(TABLE, method="subbatch", rectify_first=True),
    TABLE,
    *(replace(TABLE, method=name) for name in ("decov", "vr", "cw-cr", "cw-vr", "jacobian")),
    replace(IMAGES, beta=6.0),
    replace(IMAGES, method="jacobian", input=(16, 16, 3), weight=0.01),
    replace(IMAGES, architecture="cnn13", input=(13, 12, 3), batch=4, rate=1e-4),
]


def split_mix(counter):
    """For Python's integers and NumPy's alike."""
    bits = (counter ^ counter >> 30) * 0xBF58476D1CE4E5B9 & WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & WORD
    return bits ^ bits >> 31


def formula(name, count):
    """In [-1, 1), and exact in single precision."""
    counters = (np.arange(count, dtype=np.uint64) + (zlib.crc32(name.encode()) << 32)) * GOLDEN
    return torch.from_numpy((split_mix(counters) >> 44) * 2.0**-19 - 1)


def random_words(seed, stream):
    """tc_random_stream and tc_random_bits."""
    first = split_mix(seed + GOLDEN & WORD)
    a, b, c, d = first, *(split_mix((first ^ stream) + k * GOLDEN & WORD) for k in (1, 2, 3))
    while True:
        five = b * 5 & WORD
        yield (five << 7 | five >> 57) * 9 & WORD
        c, d = c ^ a, d ^ b
        a, b, c, d = a ^ d, b ^ c, c ^ b << 17 & WORD, (d << 45 | d >> 19) & WORD


def normals(seed):
    """tc_random_normal: a ratio of uniforms."""
    uniforms = ((word >> 11) * 2.0**-53 for word in random_words(seed, BATCH_STREAM))
    while True:
        u, v = 1 - next(uniforms), (next(uniforms) - 0.5) * 1.7156
        if v * v <= -4 * u * u * math.log(u):
            yield v / u


def kept_by_dropout(seed, position, shape):
    """The choice of trainer/layers/dropout.simd.c, which counts items with the channels last."""
    keys = next(random_words(seed, position))
    bits = np.arange(math.prod(shape), dtype=np.uint32) + keys % 2**32
    bits = (bits ^ bits >> 16) * 0x85EBCA6B + (keys >> 32)
    bits = (bits ^ bits >> 13) * 0xC2B2AE35
    count, channels, height, width = shape
    return torch.from_numpy(bits >= 2**31).view(count, height, width, channels).permute(0, 3, 1, 2)


def run(model, recipe, seed):
    """The last of every four members repeats the second."""
    rows = formula(f"batch {seed}", recipe.batch * math.prod(recipe.input)).view(recipe.batch, -1)
    rows[3::4] = rows[1::4]
    inputs = shaped(rows, recipe)
    classes = (torch.arange(recipe.batch) // 4 + seed) % recipe.classes
    draws = normals(seed)

    def normal(count, columns):
        return torch.tensor([next(draws) for _ in range(count * columns)]).view(count, columns)

    hooks = []
    if recipe.classifies and model.training:
        in_norms = torch.nn.LeakyReLU | torch.nn.MaxPool2d  # the trainer does not count them
        layers = [each for each in model.features if not isinstance(each, in_norms)]
        hooks = [
            layer.register_forward_hook(
                lambda _, given, out, at=at: 2 * given[0] * kept_by_dropout(seed, at, out.shape)
            )
            for at, layer in enumerate(layers)
            if isinstance(layer, torch.nn.Dropout)
        ]
    losses = batch_losses(model, recipe, inputs, classes, normal)
    for hook in hooks:
        hook.remove()
    if recipe.classifies:
        error = (losses.outputs.argmax(1) != classes).double().mean()
    else:
        error = (losses.outputs - inputs).square().mean()
    figures = [losses.total(recipe), losses.fit, losses.penalty or torch.zeros(()), error]
    return figures, inputs


class NearTie(Exception):
    pass


def refuse_ties(layer, given):
    gaps = given[0]
    if isinstance(layer, torch.nn.MaxPool2d):
        normed = torch.where(gaps < 0, gaps / SLOPE, gaps)
        best = normed.unfold(2, 2, 2).unfold(3, 2, 2).flatten(4).topk(2).values
        gaps = best[..., 0] - best[..., 1]
    if gaps.abs().min() < MARGIN:
        raise NearTie


def next_clear_seed(model, recipe, first):
    trial = copy.deepcopy(model)
    for layer in trial.modules():
        if isinstance(layer, torch.nn.ReLU | torch.nn.LeakyReLU | torch.nn.MaxPool2d):
            layer.register_forward_pre_hook(refuse_ties)
    for seed in itertools.count(first):
        with contextlib.suppress(NearTie):
            run(trial, recipe, seed)
            return seed


def starting_state(model, recipe):
    lift = 2 if recipe.architecture == "cnn13" else 0
    state = {}
    for name, tensor in model.state_dict().items():
        if tensor.is_floating_point():
            values = formula(name, tensor.numel()).view(tensor.shape)
            if tensor.dim() > 1:
                state[name] = (values / math.sqrt(tensor[0].numel())).float().double()
            elif name.endswith("bias"):
                state[name] = values / 4 + torch.copysign(torch.tensor(lift), values)
            else:
                state[name] = values / 4 + (not name.endswith("mean"))
    return state


def braces(numbers):
    return "{" + ", ".join(f"{number.item():.8g}" for number in numbers) + "}"


def digest(tensor):
    if tensor is None or tensor.norm() < 1e-10:
        return "{0, 0}"
    return braces([tensor.norm(), tensor.flatten() @ formula("probe", tensor.numel())])


def initialiser(recipe):
    def text(name, value):
        if isinstance(value, str):
            return f"TC_{name}_{value}".upper().replace("-", "_")
        if isinstance(value, tuple):
            return "{" + ", ".join(map(str, value or (0,))) + "}"
        return str(value).lower()

    values = {field.name: getattr(recipe, field.name) for field in fields(recipe)}
    items = [f".{name}={text(name, value)}" for name, value in values.items()]
    items.append(f".hidden_count={len(recipe.hidden)}")
    return "{" + ",\n  ".join(", ".join(items[k:][:4]) for k in range(0, len(items), 4)) + "}"


def print_case(recipe):
    model = build(recipe)
    start = starting_state(model, recipe)
    model.load_state_dict(start)
    stepper = optimiser(model, recipe)
    steps, seeds = [], []
    for step in range(STEPS):
        seeds.append(next_clear_seed(model, recipe, seeds[-1] + 1 if seeds else 1))
        figures, _ = run(model, recipe, seeds[-1])
        stepper.zero_grad()
        figures[0].backward()
        if step == 0:
            gradients = {name: digest(each.grad) for name, each in model.named_parameters()}
        stepper.step()
        steps.append(figures)
    evaluated, inputs = run(model.eval(), recipe, 0)
    print(f"{{{initialiser(recipe)},\n {braces(torch.tensor(seeds))},")
    print(f" {braces(steps[0])},\n {braces(steps[-1])},\n {braces(evaluated)},")
    print(f" {digest(embed(model, recipe, inputs))}, {len(start)}, (const expected_tensor[]){{")
    for name, before in start.items():
        change = digest(model.state_dict()[name] - before)
        print(f'  {{"{name}", {gradients.get(name, "{0, 0}")}, {change}}},')
    print("}},")


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    print(f"/* Made by expected.py with PyTorch {torch.__version__}. */\n/* clang-format off */")
    for case in CASES:
        print_case(case)
