#include "commands/report/parts.h"

static const tc_report_part psi[] = {
    {"psi", TC_PART_TABLE, "Ψ over a grid of p and q",
     "psi --p 0.1:0.5:0.1 --q 0.2:0.9:0.1 --b 16 --l 3 --digits 4 --across p"},
    {"psi-against-q", TC_PART_FIGURE, "Ψ falls in q, and meets the level 1 − c at R",
     "psi --p 0.1 --q 0.1:0.7:0.0025 --b 16 --l 1:4 --c 0.9"},
    {"psi-triangle", TC_PART_FIGURE, "Ψ over the triangle p ≤ q",
     "psi --p 0:1:0.004 --q 0:1:0.004 --b 16 --l 4"},
    {0}};

static const tc_report_part mass[] = {
    {"mass", TC_PART_TABLE, "R for each p and l",
     "mass --p 0.01,0.05,0.1:0.9:0.1 --l 1:4,8 --b 16 --c 0.9 --digits 6 --across l"},
    {"mass-by-l", TC_PART_FIGURE, "R against p, for several l",
     "mass --p 0:1:0.001 --l 1,2,4,8 --b 16 --c 0.9"},
    {"mass-by-c", TC_PART_FIGURE, "R against p, for several c",
     "mass --p 0:1:0.001 --l 3 --b 16 --c 0.1,0.5,0.9,0.999"},
    {"mass-against-l", TC_PART_FIGURE, "R rises with l, and levels off from l = b − 1",
     "mass --p 0.01,0.1,0.3,0.6 --l 1:18 --b 16 --c 0.9"},
    {"critical-against-b", TC_PART_FIGURE, "The critical mass against b",
     "critical --b 2:1000 --c 0.5,0.9,0.99 --log xy"},
    {"critical", TC_PART_TABLE, "The critical mass for each b and c",
     "critical --b 2,4,8,16,32,64,128,1000 --c 0.5,0.9,0.99 --digits 6 --across c"},
    {"least-l", TC_PART_TABLE, "The least l that takes mass p to q",
     "solve l --p 0.02,0.05,0.1,0.25,0.5 --q 0.6,0.75,0.9,0.95 --b 16 --c 0.9 --across q"},
    {0}};

static const tc_report_part stronger[] = {
    {"bounds", TC_PART_TABLE, "The paper's, the chained and the sharp bound",
     "mass --p 0.1,0.25,0.5 --l 1:4 --b 16 --c 0.9 --bound paper,chained,sharp --across bound"},
    {"bounds-against-l", TC_PART_FIGURE, "The paper's bound against the chained one",
     "mass --p 0.01,0.4 --l 1:12 --b 16 --c 0.9 --bound paper,chained"},
    {"three-bounds", TC_PART_FIGURE, "The paper's, the chained and the sharp bound",
     "mass --p 0:0.02:0.001,0.025:1:0.005 --l 3 --b 16 --c 0.9 --bound paper,chained,sharp"},
    {0}};

static const tc_report_part subsamples[] = {
    {"torus", TC_PART_DATA, "Points near a torus", "generate torus --n 500 --noise 0.05"},
    {"subsample", TC_PART_TABLE, "How far subsamples of the torus stray from it",
     "subsample ./torus.csv --m 16,32,64,128"},
    {"subsample-means", TC_PART_FIGURE,
     "The mean Hausdorff distance between its certified bounds, beside the paper's",
     "subsample ./torus.csv --m 1,2,4,8,16,24,32,48,64,96,128 --trials 200"},
    {"subsample-tails", TC_PART_FIGURE,
     "The tail of the Hausdorff distance between its certified bounds",
     "subsample ./torus.csv --m 16,64 --table tails --trials 2000"},
    {"subsample-trials", TC_PART_FIGURE,
     "Bottleneck against Hausdorff distance, below the line of slope 2",
     "subsample ./torus.csv --m 4,16,64 --table trials --trials 400"},
    {"figure-a1", TC_PART_FIGURE, "Figure A.1 of Topological Autoencoders",
     "reproduce figure-a1 --trials 300"},
    {0}};

static const tc_report_part audit[] = {
    {"spheres", TC_PART_DATA, "Eleven classes of points near spheres",
     "generate spheres --n 12000 --dim 3 --radius 1 --noise 0.2"},
    {"audit", TC_PART_TABLE,
     "The connectivity of each class of the spheres, and the mass that it guarantees",
     "audit ./spheres.csv --b 8 --beta 1.8 --radius 0.9 --l 1,2"},
    {"audit-connectivity", TC_PART_FIGURE, "c against β for each class, with its lower band",
     "audit ./spheres.csv --b 8 --beta 0.1:9:0.05"},
    {"audit-edges", TC_PART_FIGURE, "The lengths of the spanning trees' edges in each class",
     "audit ./spheres.csv --b 8 --table edges"},
    {0}};

static const tc_report_part claims[] = {
    {"verdicts", TC_PART_VERDICTS, "The verdict on each claim", "verify"}, {0}};

const char tc_report_title[] = "Certified bounds for topological regularisation";

const char tc_report_opening[] =
    "The bounds and claims of $Topologically Densified Distributions$ (Hofer, Graf, Niethammer and "
    "Kwitt) and $Topological Autoencoders$ (Moor, Horn, Rieck and Borgwardt), both at ICML 2020, "
    "as topocert computes and checks them. A number under a heading with ≥ or ≤ is certified, and "
    "rounded to the safe side: under “$R$\u00a0≥”, the true value is at least the number shown. "
    "Figures are not certified. Under each table and figure is the command that makes it.";

const tc_report_section tc_report_sections[] = {
    {"The probability Ψ",
     "A sample is β-connected when every edge of its minimum spanning tree is shorter than β. Let "
     "a set have mass $p$, and mass $q$ once grown by $l$β. Ψ is the probability that $b$ draws "
     "have a point in the set, a point outside the grown set, and fewer than $l$ points between. "
     "Such a sample is not β-connected.",
     psi},
    {"The guaranteed mass R",
     "If $b$ draws are β-connected with probability at least $c$, then Ψ ≤ 1 − $c$. So the grown "
     "set has mass at least $R$, the least $q$ ≥ $p$ for which this holds. A set is guaranteed to "
     "grow exactly when $p$ lies strictly between the critical mass and 1 minus it.",
     mass},
    {"Two stronger bounds",
     "The chained bound grows the set in several steps, and applies $R$ to each. The sharp bound "
     "is the best that holds for every such measure. For $l$ = 1 both equal $R$.",
     stronger},
    {"Subsamples of a cloud",
     "How far $m$ random points of a cloud stray from the whole: $d$_H is the Hausdorff distance, "
     "and $d$_B the bottleneck distance between the Rips diagrams of dimension 0. Means are "
     "sampled, with 95% confidence intervals under “from” and “to”. Eqs. 29 and 30 of $Topological "
     "Autoencoders$ assume independent points, so for a given cloud they are no guarantee.",
     subsamples},
    {"An audit of features",
     "The audit estimates $c$ for each class from groups of $b$ points, and bounds it from below "
     "with a stated confidence. With a like bound on the mass $p$ of a ball, $R$ then bounds the "
     "mass of the grown ball.",
     audit},
    {"The papers’ claims",
     "Each claim is a statement, and a search for a case in which it fails. Claims named tdd and "
     "tae belong to the two papers, and those named ours to the results on which topocert relies. "
     "Most refuted claims are in neither paper: they are variations, which show that a hypothesis "
     "or a constant is needed. The place of each says which it is, and “topocert verify ID” "
     "explains its scope and method.",
     claims},
    {0}};
