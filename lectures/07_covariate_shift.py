# %% [markdown]
# # 07 · Covariate shift
#
# Field trials have measured how a crop's yield depends on temperature, in cool places and in warm
# ones. You must forecast it for a warm region, where you know the temperatures and no yields. The
# plants obey the same law there. **If the law is the same, why should the model need to change?**
#
# By the end you can
#
# - derive the weights $w(x)$ for covariate shift;
# - estimate them from unlabelled data in three ways, and say why the direct ways suit many
#   features;
# - measure what weighting costs, and put an honest interval on a weighted estimate;
# - say when weighting helps, and when it only adds noise.
#
# *About 75 minutes.*

# %% [markdown]
# ## The same law, other inputs
#
# Under **covariate shift**, $p(x)$ changes and $p(y \mid x)$ stays. We repeat the derivation of
# lesson 06 with the other factorisation. Again $\ell$ is short for $\ell(y, f(x))$.
#
# $$
# \begin{aligned}
# \mathcal{R}_T(f)
#   &= \textstyle\sum_{x,y} p_T(x, y) \, \ell && \text{1. definition of the risk} \\
#   &= \textstyle\sum_{x,y} p_T(x) \, p_T(y \mid x) \, \ell && \text{2. product rule} \\
#   &= \textstyle\sum_{x,y} p_T(x) \, p_S(y \mid x) \, \ell && \text{3. covariate shift} \\
#   &= \textstyle\sum_{x,y} \dfrac{p_T(x)}{p_S(x)} \, p_S(x) \, p_S(y \mid x) \, \ell
#      && \text{4. multiply and divide by } p_S(x) \\
#   &= \textstyle\sum_{x,y} w(x) \, p_S(x, y) \, \ell
#      && \text{5. product rule, and } w(x) := p_T(x) / p_S(x) \\
#   &= \mathbb{E}_S \big[ w(x) \, \ell(y, f(x)) \big] && \text{6. definition of } \mathbb{E}_S .
# \end{aligned}
# $$
#
# Line 3 is the assumption. Line 4 needs **overlap**: $p_S(x) > 0$ wherever $p_T(x) > 0$. A source
# can easily contain every class, but to contain every kind of input is a lot to ask.

# %% [markdown]
# We confirm it on a table. Fields are cool, mild or warm, the harvest is poor or good, and our rule
# always predicts a good one. Then we try a source that has no warm fields.

# %% tags=["hide-input"]
import warnings
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from course_lib.datasets import load_heart
from course_lib.fairness import rate_intervals
from course_lib.plots import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, figure, show, table
from course_lib.progress import progress
from course_lib.shift import (
    KLIEP,
    LogisticRatio,
    OverlapWarning,
    PluginRatio,
    effective_sample_size,
)

rng = np.random.default_rng(0)

# %%
y_given_x = np.array([[0.3, 0.1, 0.6], [0.7, 0.9, 0.4]])  # rows: poor, good; a column for each x
loss = np.array([[1, 1, 1], [0, 0, 0]])
p_T = np.array([0.1, 0.3, 0.6])

risks = {}
for name, p_S in {"overlap": [0.5, 0.4, 0.1], "no warm fields": [0.5, 0.5, 0]}.items():
    w = np.array([t / s if s > 0 else 0 for s, t in zip(p_S, p_T, strict=True)])
    risks[name] = [(p * y_given_x * loss).sum() for p in (p_S, w * p_S, p_T)]

# %% tags=["hide-input", "slide"]
table(pd.DataFrame(risks, index=["source risk", "weighted source risk", "target risk"]), ".2f")

# %% [markdown] tags=["same-slide"]
# With overlap the weighted risk is the target risk, 0.42. Without it, the losses on warm fields are
# simply missing from the sum, and the rule looks far better than it is.
#
# On a source sample $D_S$ of $n$ rows, the estimate is
#
# $$\hat{\mathcal{R}}_w(f) = \frac{1}{n} \sum_{i=1}^n w(x_i) \, \ell(y_i, f(x_i)).$$
#
# There are two pieces of good news. We need $w$ only **at the source points**. And $w$ does not
# involve $y$, so an **unlabelled** target sample $D_T$, of $m$ rows, is enough to estimate it.

# %% [markdown]
# Back to the crop, in standard units. The yield is $x - x^2/2$ plus noise. The source's
# temperatures are $\mathcal N(0, 1)$ and the target's $\mathcal N(1, 0.5^2)$. We fit a straight
# line twice: plainly, and by minimising $\hat{\mathcal{R}}_w$ with the true weights.


# %%
def fields(n, mean=0, spread=1):
    x = rng.normal(mean, spread, n)
    return x, x - x**2 / 2 + rng.normal(0, 0.3, n)


def fit(x, y, w, degree=1):
    return np.poly1d(np.polyfit(x, y, degree, w=np.sqrt(w)))  # polyfit squares its weights


def true_weights(x):
    return norm.pdf(x, 1, 0.5) / norm.pdf(x)


# %% tags=["hide-input", "slide"]
(x, y), (x_target, y_target) = fields(500), fields(500, 1, 0.5)
grid = np.linspace(-3, 3, 200)

fig, axes = figure(2, height=2.7, sharey=True)
for ax, name, w in zip(axes, ["Plain", "Weighted"], [np.ones(500), true_weights(x)], strict=True):
    line = fit(x, y, w)
    ax.scatter(x, y, s=12 * w, color=BLUE, alpha=0.4, linewidth=0)
    ax.axvspan(0, 2, color=ORANGE, alpha=0.15, linewidth=0)
    ax.plot(grid, line(grid), color=INK)
    ax.set(xlabel="temperature x (target shaded)", ylabel="yield y", xlim=(-3, 3), ylim=(-4, 2.5))
    ax.set_title(f"{name}: squared error {np.mean((line(x_target) - y_target) ** 2):.2f} on target")
show(fig, "The plain line climbs through all the points; the weighted one fits the flat warm part.")

# %% [markdown] tags=["same-slide"]
# That is why this model has to change. A line cannot follow a curve everywhere, and the inputs
# decide *where* it tries. A dot's area is its weight. In practice we usually have to estimate $w$.

# %% [markdown]
# ## First attempt: divide two density estimates
#
# The **plug-in** estimate is $\hat w = \hat p_T / \hat p_S$. A **Parzen window** estimate of a
# density puts a small Gaussian of width $h$ on every point,
# $\hat p(x) = \frac1n \sum_i \mathcal N(x \mid x_i, h^2)$. A **Gaussian mixture** fits a few wide
# ones instead. We score an estimate by its mean absolute error at the source points.


# %% tags=["hide-input"]
def report(name, w):
    print(f"{name:24} weight error {np.abs(w - true_weights(x)).mean():.2f}")


# %%
p_S, p_T = (norm.pdf(x[:, None], sample, 0.25).mean(axis=1) for sample in (x, x_target))
report("all weights 1", 1)
report("Parzen windows, by hand", p_T / p_S)
report("Gaussian mixtures", PluginRatio("mixture").fit(x, x_target).weights(x))

# %% [markdown]
# In one dimension that works. But it is biased, like the ratio of lesson 06, and the windows
# blur both densities as well. Worse, it solves a harder problem than we have. Let two Gaussians
# differ by 0.75 in their first feature, and add features that are pure noise. The true $w$ does not
# change.


# %% tags=["hide-input"]
def weight_error(ratio, dimensions):
    errors = []
    for seed in range(3):
        source, target = np.random.default_rng(seed).normal(size=(2, 500, dimensions))
        target[:, 0] += 0.75
        w = ratio.fit(source, target, check_overlap=False).weights_ if ratio else 1
        errors.append(np.abs(w - np.exp(0.75 * source[:, 0] - 0.75**2 / 2)).mean())
    return np.mean(errors)


dimensions = [1, 2, 5, 10, 20, 50]
plug_ins = {"Parzen windows": PluginRatio("parzen"), "Gaussian mixtures": PluginRatio("mixture")}
curves = {
    name: [weight_error(ratio, d) for d in dimensions]
    for name, ratio in progress([*plug_ins.items(), ("all weights 1", None)], "Estimating")
}

# %% tags=["hide-input"]
fig, ax = figure(width=7.5, height=2.5)
for name, style, colour in zip(curves, ["o-", "s-", "--"], [PURPLE, GREEN, GREY], strict=True):
    ax.semilogx(dimensions, curves[name], style, color=colour, label=name)
ax.set(xlabel="number of features", ylabel="weight error", ylim=(0, 2))
ax.set_xticks(dimensions, dimensions)
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
show(fig, "Both plug-in errors grow with the dimension, and pass that of weights of 1.")

# %% [markdown] tags=["same-slide"]
# By 20 features both are worse than not weighting at all. Each density models every feature,
# although the noise cancels in the true ratio. We should estimate the ratio **directly**.

# %% [markdown]
# ## Second attempt: ask a classifier
#
# Toss a fair coin, and draw $x$ from the source or from the target accordingly. Call this mixture
# $q$, so that $q(\mathrm{src}) = q(\mathrm{tgt}) = \frac12$.
#
# $$
# \begin{aligned}
# w(x)
#   &= \frac{q(x \mid \mathrm{tgt})}{q(x \mid \mathrm{src})} && \text{definition of } q \\
#   &= \frac{q(\mathrm{tgt} \mid x) \, q(x) \,/\, q(\mathrm{tgt})}
#           {q(\mathrm{src} \mid x) \, q(x) \,/\, q(\mathrm{src})} && \text{Bayes' rule, twice} \\
#   &= \frac{q(\mathrm{tgt} \mid x)}{q(\mathrm{src} \mid x)}
#      \cdot \frac{q(\mathrm{src})}{q(\mathrm{tgt})}
#      && q(x) \text{ cancels} \\
#   &= \frac{q(\mathrm{tgt} \mid x)}{q(\mathrm{src} \mid x)} && \text{the coin is fair.}
# \end{aligned}
# $$
#
# The density $q(x)$, which was the hard part, is gone. **The weight is the odds that $x$ came from
# the target**, and we can learn those odds, because we know which sample each row is from.

# %% [markdown]
# Logistic regression on features $\varphi(x)$ models the odds as $e^b \exp\langle\theta,
# \varphi(x)\rangle$. We do not even need the constant $e^b$, because true weights average 1:
#
# $$\mathbb{E}_S \, w(x) = \textstyle\sum_x p_S(x) \, \dfrac{p_T(x)}{p_S(x)} = \sum_x p_T(x) = 1.$$
#
# So we choose the constant that makes ours average 1 on the source sample:
#
# $$
# \hat w(x) = \frac{\exp\langle\theta, \varphi(x)\rangle}{Z(\theta)}, \qquad
# Z(\theta) = \frac1n \sum_{x_i \in D_S} \exp\langle\theta, \varphi(x_i)\rangle .
# $$
#
# This also absorbs unequal sample sizes. They make the coin unfair, which multiplies the odds by
# the constant $m/n$, and a constant cancels.
#
# The logarithm of a ratio of Gaussians is a quadratic, so for the crop we take $\varphi(x) = (x,
# x^2)$. To test the claim about sizes, we also try half of the target sample.


# %% tags=["slide"]
def phi(x):
    return np.column_stack([x, x**2])


for m in [500, 250]:
    is_target = np.repeat([0, 1], [500, m])
    classifier = LogisticRegression(C=10, tol=1e-8).fit(phi(np.r_[x, x_target[:m]]), is_target)
    q = classifier.predict_proba(phi(x))
    odds = q[:, 1] / q[:, 0]
    print(f"m = {m}: the odds average {odds.mean():.1f}")
    report("  odds / their mean", odds / odds.mean())

report("LogisticRatio", LogisticRatio("quadratic").fit(x, x_target).weights(x))

# %% [markdown]
# ## Third attempt: make the weighted source look like the target
#
# Good weights turn $p_S$ into $p_T$. So keep the form of $\hat w$, and choose $\theta$ to bring
# $\hat w \, p_S$ close to $p_T$ in Kullback–Leibler divergence. This is **KLIEP**, the KL
# importance estimation procedure.
#
# $$
# \begin{aligned}
# \mathrm{KL}(p_T \,\|\, \hat w \, p_S)
#   &= \mathbb{E}_T \log \frac{p_T(x)}{\hat w(x) \, p_S(x)} && \text{definition} \\
#   &= \mathbb{E}_T \log \frac{p_T(x)}{p_S(x)} - \mathbb{E}_T \log \hat w(x)
#      && \text{split the logarithm} \\
#   &= \text{constant} - \mathbb{E}_T \log \hat w(x) && \text{the first term has no } \theta .
# \end{aligned}
# $$
#
# The unknown densities have vanished into the constant. To minimise the divergence, **maximise the
# mean of $\log \hat w$ over the target sample**. Raising all the weights is no way to cheat: they
# must average 1 on the source, so weight can only be moved to where the target is.

# %% [markdown]
# Put in the form of $\hat w$, and write $\bar\varphi_T$ for the mean feature of $D_T$.
#
# $$
# \begin{aligned}
# J(\theta)
#   &= \frac1m \sum_{x \in D_T} \log \hat w(x)
#      = \langle\theta, \bar\varphi_T\rangle - \log Z(\theta)
#      && \text{the logarithm undoes } \exp \\
# \nabla J(\theta)
#   &= \bar\varphi_T - \frac{1}{Z(\theta)} \cdot \frac1n \sum_{x_i \in D_S}
#      \exp\langle\theta, \varphi(x_i)\rangle \, \varphi(x_i) && \text{chain rule} \\
#   &= \bar\varphi_T - \frac1n \sum_{x_i \in D_S} \hat w(x_i) \, \varphi(x_i)
#      && \text{definition of } \hat w .
# \end{aligned}
# $$
#
# The gradient is zero when **the weighted source has the target's mean features**. Differentiate
# again and you get minus the weighted covariance of $\varphi$, so $J$ is concave. The normalisation
# is built into $\hat w$, so there is no constraint either. Plain gradient ascent will do here.

# %% tags=["slide"]
phi_S, goal = phi(x), phi(x_target).mean(axis=0)
theta = np.zeros(2)
for _ in range(5000):
    w = np.exp(phi_S @ theta)
    w /= w.mean()
    theta += 0.2 * (goal - w @ phi_S / len(w))

# %% tags=["hide-input"]
means = {"source": phi_S.mean(axis=0), "weighted source": w @ phi_S / len(w), "target": goal}
table(pd.DataFrame(means, index=["mean of x", "mean of x²"]).T)
print(f"θ = {theta.round(1)}; the true log w is 4x − 1.5x² + constant")
report("KLIEP, by hand", w)
report("KLIEP", KLIEP("quadratic").fit(x, x_target).weights(x))

# %% [markdown]
# ### When there is no maximum
#
# The weighted mean of the source features has positive weights, so it lies strictly inside their
# convex hull (in its *relative interior*, if the hull is flat). Every such point is reached by some
# $\theta$. So $J$ has a maximiser exactly when $\bar\varphi_T$ is one of them. Otherwise $\theta$
# runs off to infinity, and the weight piles up on the outermost rows.
#
# That happens when the overlap is poor, or the features are nearly as many as the rows. So the
# library maximises $J(\theta) - \frac\lambda2 \|\theta\|^2$, which always has a maximiser; by
# default $\lambda = 1 / \min(n, m)$.
#
# To see it, let the source be the three points $-1, 0, 1$, with $\varphi(x) = x$.

# %% tags=["hide-input", "slide"]
thetas = np.linspace(-1, 10, 200)
log_Z = np.log(np.exp(np.outer(thetas, [-1, 0, 1])).mean(axis=1))

places = {"Inside": 0.6, "On the edge": 1, "Outside": 1.2}
fig, axes = figure(3, height=2.7, sharey=True)
for ax, (place, mean) in zip(axes, places.items(), strict=True):
    J = thetas * mean - log_Z
    ax.plot(thetas, J, color=GREEN, label="no penalty")
    ax.plot(thetas, J - 0.1 / 2 * thetas**2, "--", color=INK, label="λ = 0.1")
    ax.set(title=f"{place}: target mean {mean}", xlabel="θ", ylabel="objective", ylim=(-2, 3.2))
    ax.legend(loc="upper left" if mean <= 1 else "lower center")
show(fig, "Without a penalty the objective peaks, levels off or rises for ever; with one it peaks.")

# %% [markdown]
# ### The features decide what can be seen
#
# Our KLIEP matches the means of $\varphi$, and no more. Linear features see only a shift of the
# mean. Quadratic ones also see a change of spread. **RBF** (radial basis function) features,
# Gaussian bumps placed on data points, can follow many more shapes, but need more data. Here are
# three targets for the source $\mathcal N(0, 1)$.

# %% tags=["hide-input"]
targets = {  # equal mixtures of Gaussians: their means, and their common spread
    "Shifted": ([0.5], 1),
    "Narrower": ([0], 0.5),
    "Two peaks": ([-0.95, 0.95], 0.3),
}
styles = {"linear": ("--", PURPLE), "quadratic": ("-.", BLUE), "rbf": ("-", GREEN)}
source, grid = rng.normal(size=3000), np.linspace(-2, 2, 200)

# %% tags=["hide-input"]
fig, axes = figure(3, height=2.4, sharey=True)
for ax, (name, (centres, spread)) in zip(axes, targets.items(), strict=True):
    target = rng.normal(rng.choice(centres, 3000), spread)
    true = norm.pdf(grid[:, None], centres, spread).mean(axis=1) / norm.pdf(grid)
    ax.fill_between(grid, true, color=GREY, alpha=0.3, linewidth=0, label="true")
    for features, (style, colour) in styles.items():
        estimate = KLIEP(features).fit(source, target).weights(grid)
        ax.plot(grid, estimate, style, color=colour, label=features)
    ax.set(title=name, xlabel="x")
axes[0].set_ylabel("weight w(x)")
axes[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
show(fig, "All features find a shift, linear ones miss a narrowing, and only RBF finds two peaks.")

# %% [markdown] tags=["same-slide"]
# The two peaks have the source's mean and nearly its variance, so of these three only the RBF
# features notice them. Weights near 1 may mean no shift, or one that $\varphi$ cannot see.

# %% [markdown]
# Now return to the noise features that defeated the plug-in. The direct estimates still pay for
# each one, but only with a single coefficient. They have an advantage here, to be fair: their
# linear $\varphi$ is exactly right for this shift.

# %% tags=["hide-input"]
ratios = {
    "all weights 1": None,
    "Parzen windows": PluginRatio("parzen"),
    "logistic regression": LogisticRatio(),
    "KLIEP": KLIEP(),
}
errors = {d: {name: weight_error(r, d) for name, r in ratios.items()} for d in [1, 5, 20, 50]}
table(pd.DataFrame(errors).rename_axis(columns="weight error; features:"), ".2f")

# %% [markdown] tags=["same-slide"]
# At 20 features the direct estimates still remove over half the error of not weighting. At 50, with
# 500 rows a side, little of that gain is left. They break down later, but they do break down.
#
# *A good place for a break.*

# %% [markdown]
# ## What weighting costs
#
# Uneven weights waste data. Hold the weights fixed, and let the losses be independent with a common
# variance $\sigma^2$. The weighted mean of the losses then has the variance
#
# $$
# \begin{aligned}
# \operatorname{Var} \frac{\sum_i w_i \, \ell_i}{\sum_i w_i}
#   &= \frac{\sum_i w_i^2 \, \operatorname{Var} \ell_i}{(\sum_i w_i)^2}
#      && \text{independent terms} \\
#   &= \frac{\sigma^2}{n_\text{eff}}, \qquad n_\text{eff} := \frac{(\sum_i w_i)^2}{\sum_i w_i^2}
#      && \text{common variance.}
# \end{aligned}
# $$
#
# A plain mean of $n_\text{eff}$ rows would be as precise, so this is the **effective sample size**.
# It is $n$ for equal weights, and 1 if one row has them all.

# %%
w = true_weights(x)
variance = np.average(rng.normal(size=(4000, 500)), weights=w, axis=1).var()
print(f"by the formula {effective_sample_size(w):.0f} of 500, by simulation {1 / variance:.0f}")

# %% [markdown]
# **Predict.** Move the target away from the source. What happens to the effective size? And if the
# model is a parabola, which can fit the true law, will the weights still help?
#
# **Try.** Raise the shift until a warning appears. Go through the presets; at *Only narrower*,
# change the features. The *excess risk* is the target's squared error, less the part that is due to
# noise. The estimators use quadratic features unless the button says otherwise.

# %% tags=["hide-input"]
from course_kit.demos.covariate_shift import CovariateShiftDemo

CovariateShiftDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# As the target leaves, the weight gathers on the last few source points, and the fit hangs on
# their noise. Even the *true* weights end up on one or two rows. Two Gaussians overlap everywhere
# in theory, but a finite sample ends somewhere. A *wider* target is hard for the same reason: its
# largest weights fall in the source's thin tails.
#
# At *Only narrower*, linear features see nothing, and quadratic ones find the change. At *Right
# model*, the weights make the parabola worse, and we shall see why.
#
# </details>

# %% [markdown]
# ### When the library warns
#
# The library warns when $n_\text{eff}$ is below 5% of $n$. That alone is not enough. If a target
# lies far off on *both* sides, linear features see no shift and all weights look fine. So it also
# warns when a classifier tells held-out rows of the two samples apart almost perfectly.

# %%
with warnings.catch_warnings(record=True, action="always", category=OverlapWarning) as caught:
    w = KLIEP().fit(x, np.r_[x - 10, x + 10]).weights(x)
print(f"effective size {effective_sample_size(w):.0f} of 500")
print(caught[0].message)

# %% [markdown]
# ### An interval for a weighted estimate
#
# A rule is right with a chance that falls as $x$ grows. We test it on 500 rows of
# $\mathcal N(0, 1)$, and want a 95% interval for its accuracy on $\mathcal N(1.2, 1)$.
# `rate_intervals` takes two kinds of weight:
#
# - `sample_weight` **counts people**. A row of weight 10 is ten people, and ten times the evidence.
# - `importance_weight` is $w$. A row of weight 10 stands for more of the target, but is one person.
#
# Both give the same estimate. An interval's **coverage** is how often it holds the truth, so we
# repeat the experiment 200 times and count.

# %% tags=["hide-input"]
truth = norm.cdf((1.5 - 1.2) / np.sqrt(2))  # The chance that N(1.2, 1) + N(0, 1) is below 1.5.
simulation = np.random.default_rng(1)


def audited(m):
    """Return whether the rule is right on 500 source rows, and weights from m target rows."""
    source, target = simulation.normal(size=500), simulation.normal(1.2, 1, m)
    w = KLIEP().fit(source, target, check_overlap=False).weights_
    return source + simulation.normal(size=500) < 1.5, w


# %% tags=["slide"]
def interval(right, **weights):
    return rate_intervals(np.ones(500), right, None, "accuracy", n_draws=1000, **weights).iloc[0]


def intervals():
    (right, w), (right_too, rough_w) = audited(m=500), audited(m=30)
    return {
        "sample_weight, taken for counts": interval(right, sample_weight=w),
        "importance_weight": interval(right, importance_weight=w),
        "the same, w from 30 target rows": interval(right_too, importance_weight=rough_w),
    }


# %% tags=["hide-input", "slide"]
with warnings.catch_warnings(action="ignore", category=UserWarning):  # The misuse is on purpose.
    runs = pd.concat([pd.DataFrame(intervals()).T for _ in progress(range(200), "Auditing")])
runs["mean width"], runs["coverage"] = runs.high - runs.low, runs.eval("low <= @truth <= high")
table(runs.groupby(level=0, sort=False)[["mean width", "coverage"]].mean(), ".0%")

# %% [markdown] tags=["same-slide"]
# Taken for counts, the weights claim 500 people where there are effectively about a quarter as
# many. The interval is far too narrow, and the library warns if you try it. With
# `importance_weight` it is about twice as wide, and keeps its promise.
#
# The last row shows the limit. The interval takes the weights as **fixed**. It knows nothing of
# their own error, be it from a small target sample or from features that miss the shift.

# %% [markdown]
# ### Clipping
#
# A common remedy is to **clip** the weights at a cap $c$, using $\min(w, c)$, and rescale them to
# average 1. That lowers the variance, and gives back some of the bias that the weights had removed.
# We try it where we know the answer: 2,000 times, we estimate the target mean of $\mathcal N(2, 1)$
# from 200 rows of $\mathcal N(0, 1)$.

# %%
samples = rng.normal(size=(2000, 200))
results = {}
for cap in [1, 3, 10, 30, 100, np.inf]:
    w = np.minimum(norm.pdf(samples, 2) / norm.pdf(samples), cap)
    error = np.average(samples, weights=w, axis=1) - 2
    size = np.median([effective_sample_size(row) for row in w])
    results[f"{cap:g}"] = [size, error.mean(), error.std(), np.sqrt(np.mean(error**2))]

# %% tags=["hide-input", "slide"]
columns = ["effective size", "bias", "standard deviation", "root mean squared error"]
table(pd.DataFrame(results, index=columns).T.rename_axis("cap"), ".2f")

# %% [markdown] tags=["same-slide"]
# A low cap buys a handsome effective size, and a precise estimate of the wrong thing. A high cap
# that trims only the wildest weights lowers the total error a little. So do not choose weights by
# their effective size alone. Some bias remains even with no cap, because rescaling makes the
# estimate a ratio, and most samples have no row beyond 3, where a sixth of the target lies.

# %% [markdown]
# ## When does weighting help?
#
# Under covariate shift the best prediction at each $x$ is the same in both domains. If the model
# can express it and the source covers the target, plain training converges to it anyway. If
# the model is **misspecified**, it has to compromise, and the weights say where. We fit both
# models to 100 samples of each size, with the true weights, so that no estimator is to blame.

# %% tags=["hide-input"]
x_new = rng.normal(1, 0.5, 2000)


def excess_risks(n, degree):
    """Return the target's excess risk after a plain fit and a weighted fit to n new rows."""
    x, y = fields(n)
    models = [fit(x, y, w, degree) for w in (np.ones(n), true_weights(x))]
    return [np.mean((f(x_new) - (x_new - x_new**2 / 2)) ** 2) for f in models]


# %% tags=["hide-input", "slide"]
sizes = [30, 100, 300, 1000, 3000]
fig, axes = figure(2, height=2.7, sharey=True)
for ax, degree, name in zip(
    axes, [1, 2], ["A line: misspecified", "A parabola: right"], strict=True
):
    risk = np.array([np.mean([excess_risks(n, degree) for _ in range(100)], axis=0) for n in sizes])
    ax.loglog(sizes, risk[:, 0], "o--", color=BLUE, label="plain")
    ax.loglog(sizes, risk[:, 1], "s-", color=GREEN, label="weighted")
    ax.set(title=name, xlabel="source rows n")
axes[0].set_ylabel("mean excess target risk")
axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
show(fig, "Weighting lowers a line's target risk at every size, and raises a parabola's.")

# %% [markdown] tags=["same-slide"]
# No amount of data rescues the plain line, and the weights cut its excess risk to about a tenth.
# Both parabolas converge to the truth, but the weighted one lags behind. For a correct model with
# equally noisy rows, as here, weights in the long run only add variance. And on this crop the
# better model beats the better weights.

# %% [markdown]
# ## Four real hospitals
#
# We return to the heart-disease patients of lesson 06. For each ordered pair of hospitals, we
# estimate the weights from the 13 features, and train a logistic regression with them and without.
# The target's diagnoses are used only to score the result.

# %% tags=["hide-input"]
hospitals = {
    name: (rows.drop(columns=["hospital", "ill"]), rows.ill)
    for name, rows in load_heart().groupby("hospital")
}

# %% tags=["hide-input", "slide"]
pairs = {}
for S, T in permutations(hospitals, 2):
    (X_S, y_S), (X_T, y_T) = hospitals[S], hospitals[T]
    with warnings.catch_warnings(record=True, action="always", category=OverlapWarning) as caught:
        w = KLIEP().fit(X_S, X_T).weights(X_S)
    plain, weighted = (
        LogisticRegression(tol=1e-8, max_iter=1000).fit(X_S, y_S, sample_weight=v).score(X_T, y_T)
        for v in (None, w)
    )
    pairs[f"{S} → {T}"] = {
        "rows": len(w),
        "effective": round(effective_sample_size(w)),
        "warning": "yes" if caught else "",
        "plain": plain,
        "weighted": weighted,
        "target's majority": max(y_T.mean(), 1 - y_T.mean()),
    }
pairs = pd.DataFrame.from_dict(pairs, orient="index")

# %% tags=["hide-input", "slide"]
table(pairs, ".0%")
print(f"mean accuracy: plain {pairs.plain.mean():.1%}, weighted {pairs.weighted.mean():.1%}")

# %% [markdown]
# Weighting helps some pairs, hurts others, and **gains nothing on average**. In several pairs, both
# models lose to always naming the target's commoner class, though it takes labels to know which
# that is. This lesson suggests three reasons.
#
# - **Little overlap.** Hundreds of patients shrink to an effective few dozen, or fewer. The
#   hospitals did not record the same tests, and a filled-in missing value gives the hospital away:
#   every Swiss patient has the same cholesterol. Linear features cannot see a sign of that kind, so
#   the lack of a warning is no all-clear.
# - **Little to gain.** Weights mainly repair misspecification, and with so few patients a linear
#   model may suffer more from noise than from being linear.
# - **The assumption is doubtful.** If hospitals admit patients for reasons that the 13 features do
#   not record, then $p(y \mid x)$ differs too. Unlabelled data alone cannot reveal that.
#
# For the last, we need some target labels. Lesson 08 shows what to do with them.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. Your classifier tells source from target with 100% accuracy on held-out rows.
# Is that good news?</summary>
#
# No. It means that the samples barely overlap, so hardly a source row resembles the target. The
# comfortable case is a good classifier that can hardly do better than chance.
#
# </details>
#
# <details><summary>2. Why does KLIEP average $\log \hat w$ over the target, and not the source?
# </summary>
#
# The divergence is an expectation under $p_T$. On the source, the mean of $\log \hat w$ is at most
# the logarithm of their mean, which is 0, so weights of 1 would always win.
#
# </details>
#
# <details><summary>3. Of 1,000 rows, 100 have weight 10 and the rest have weight 0. What is the
# effective size?</summary>
#
# $1000^2 / (100 \cdot 10^2) = 100$. These weights just select 100 rows.
#
# </details>

# %% [markdown]
# ## Recap
#
# - Under covariate shift, $\mathcal{R}_T(f) = \mathbb{E}_S[w(x)\,\ell]$ with $w(x) = p_T(x) /
#   p_S(x)$, if the source covers the target. Unlabelled target data is enough to estimate $w$.
# - A ratio of flexible density estimates breaks down as the dimension grows. **Logistic
#   regression** and **KLIEP** estimate the ratio directly, and see what their features express.
# - The **effective sample size** $(\sum w)^2 / \sum w^2$ is the price. Clipping trades it for bias.
#   In an interval, importance weights are not counts.
# - Weighting can help a misspecified model. To a correct one it tends to add only variance.

# %% [markdown]
# ## Sources and further reading
#
# The derivation and the three estimators follow lecture 6 of Christoph Lampert's *Statistical
# Machine Learning* (IST Austria, 2020/21). Weighting a misspecified model goes back to Shimodaira
# (2000). The sections on cost, intervals and clipping go beyond the lecture, and the experiments
# are ours.
#
# **The code** is in `course_lib/shift/ratios.py`, with `course_lib/shift/feature_maps.py`,
# `course_lib/shift/densities.py` and `course_lib/shift/overlap.py`. Run `KLIEP??` in a cell to find
# $J$ and its gradient.

# %% [markdown]
# - Sugiyama and others, *Direct Importance Estimation for Covariate Shift Adaptation* (2008). The
#   original KLIEP, which also chooses its kernel's width from the data.
# - Tsuboi and others, *Direct Density Ratio Estimation for Large-scale Covariate Shift Adaptation*
#   (2009). A direct estimate whose time hardly depends on the number of target rows. Our $J$, too,
#   needs only their mean feature.
# - Byrd and Lipton, *What Is the Effect of Importance Weighting in Deep Learning?* (2019). In a
#   network that can fit all its training rows, the effect of the weights fades as training goes on.
# - Ge, Tang, Fan, Ma and Jin, *Maximum Likelihood Estimation Is All You Need for Well-Specified
#   Covariate Shift* (2024). Our parabola as a theorem: for many correct models, no method beats
#   plain maximum likelihood in the worst case, up to a constant factor.
#
# **Practise:** [sheet 07](../exercises/07_covariate_shift.ipynb).
# **Next:** [08 · Supervised adaptation](08_supervised_adaptation.ipynb).
