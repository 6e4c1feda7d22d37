# %% [markdown]
# # 14 · Calibration and coverage
#
# A courier's app says that your parcel will probably come today, "with 80% certainty". Later it
# says "between 14:10 and 14:25, nine times out of ten". **Can a model keep such promises, and to
# whom does it keep them?** This lesson belongs to the optional Part IV, which goes beyond the
# course's two sources. It needs lessons 05 to 08.
#
# By the end you can
#
# - read a reliability diagram, and say what each kind of shift does to it;
# - turn any model's predictions into sets that hold the truth 90% of the time, and prove it;
# - find a group that this promise fails, and mend it;
# - carry the promise over to a shifted target, and say when that is of no use.
#
# *About 65 minutes.*

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from course_lib.datasets import TEXT_DOMAINS, load_sentiment
from course_lib.plots import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, figure, percent, show, table
from course_lib.progress import progress

# %% [markdown]
# ## Does 60% mean 60%?
#
# In this lesson $R$ is a score between 0 and 1. It is **calibrated** if it means what it says:
#
# $$P(Y = 1 \mid R = r) = r \quad \text{for every } r.$$
#
# Suppose that 200 parcels got the score 0.6 for arriving today, and that 120 did. So far, so good.
# Now split them into Blue's parcels, which go to the town, and Orange's, which go to the country.
#
# | score 0.6 | parcels | arrived | share |
# |---|---|---|---|
# | Blue | 100 | 75 | 0.75 |
# | Orange | 100 | 45 | 0.45 |
# | all | 200 | 120 | 0.60 |
#
# The score is right on average, and right for neither group. It is **calibrated by group** if
# $P(Y = 1 \mid R = r, A = a) = r$ for every $r$ and $a$.

# %% [markdown]
# Scores rarely repeat, so we sort them into bins, and compare each bin's mean score with its mean
# outcome. In our simulation a parcel's chance depends on one feature $x$ and on its group. The
# *true* score knows both. The *unaware* score averages over the two equally large groups.


# %% tags=["hide-input"]
def parcels(n, orange_share=0.5, mean=0):
    x, is_orange = rng.normal(mean, 1, n), rng.random(n) < orange_share
    blue, orange = expit(1.5 * x + 0.8), expit(1.5 * x - 0.8)
    true = np.where(is_orange, orange, blue)
    y = rng.random(n) < true
    return pd.DataFrame({"orange": is_orange, "true": true, "unaware": (blue + orange) / 2, "y": y})


rng = np.random.default_rng(0)
source = parcels(40_000)

# %%
from course_lib.shift import reliability

by_hand = source.groupby((5 * source.unaware).astype(int)).y.mean()
table(reliability(source.y, source.unaware, bins=5).assign(by_hand=by_hand), ".2f")

# %% [markdown]
# A **reliability diagram** plots `observed` against `score`. A calibrated score lies on the
# diagonal. The bars reach two standard errors each way.


# %% tags=["hide-input"]
def diagram(ax, title, curves):
    """Draw a reliability curve for each (label, outcomes, scores, colour, marker)."""
    ax.axline((0, 0), slope=1, color=GREY, linewidth=1)
    for label, y, score, colour, marker in curves:
        bins = reliability(y, score).query("n >= 50")
        error = 2 * np.sqrt(bins.observed * (1 - bins.observed) / bins.n)
        ax.errorbar(
            bins.score, bins.observed, error, color=colour, marker=marker, ms=4, lw=1.5, label=label
        )
    ax.set(title=title, xlabel="score R", xlim=(0, 1), ylim=(0, 1))
    ax.legend(loc="upper left")


parts = [
    ("Blue", source[~source.orange], BLUE, "o"),
    ("all", source, INK, "."),
    ("Orange", source[source.orange], ORANGE, "s"),
]
fig, axes = figure(2, width=8, sharey=True)
for ax, score in zip(axes, ["unaware", "true"], strict=True):
    curves = [(name, rows.y, rows[score], *look) for name, rows, *look in parts]
    diagram(ax, f"The {score} score", curves)
axes[0].set_ylabel("share with Y = 1")
show(fig, "The unaware score is on the diagonal overall only. The true score is so in each group.")

# %% [markdown] tags=["same-slide"]
# Calibration says that a score is honest, and not that it is useful. To give every parcel its
# group's base rate is calibrated too, even by group. And a diagram checks only its bins: errors
# inside a bin can cancel, just as the two groups do on the left.

# %% [markdown]
# ### Calibration by group gives sufficiency
#
# Lesson 05 called a score sufficient if $Y \perp A \mid R$. Let $R$ be calibrated by group. Then
#
# $$
# \begin{aligned}
# P(Y=1 \mid R=r)
#   &= \textstyle\sum_a P(A=a \mid R=r) \; P(Y=1 \mid R=r, A=a) && \text{total probability} \\
#   &= \textstyle\sum_a P(A=a \mid R=r) \; r && \text{calibration by group} \\
#   &= r && \text{the shares sum to 1} \\
#   &= P(Y=1 \mid R=r, A=a) && \text{calibration by group.}
# \end{aligned}
# $$
#
# Once we know the score, the group says nothing more about $Y$. That is sufficiency, and the third
# line is calibration overall. The converse fails only by a relabelling: half of the true score is
# sufficient and not calibrated. As lesson 05 warned, a decision made by a threshold on a sufficient
# score need not be sufficient itself.

# %% [markdown]
# ### What a shift does to it
#
# Among the parcels with the score $r$, the share that arrives is an average of their true chances:
#
# $$P_T(Y=1 \mid R=r) = \textstyle\sum_x p_T(x \mid R=r) \; P_T(Y=1 \mid x),$$
#
# where $x$ now stands for all the inputs, the group included.
#
# - A **covariate shift** changes the first factor. For the true score, the second factor is $r$ in
#   every term, so the average stays $r$. A coarser score mixes unequal chances, and can break. If
#   the 200 parcels above become 20 Blue and 180 Orange, then 0.6 means
#   $0.1 \cdot 0.75 + 0.9 \cdot 0.45 = 0.48$.
# - A **prior shift** multiplies the odds of $Y = 1$ at every score by $w(1) / w(0)$, as in
#   lesson 06. That breaks even the true score, but the same factor mends it.
# - A **concept shift** changes the second factor, and can do anything.

# %% tags=["hide-input", "slide"]
covariate = parcels(40_000, orange_share=0.9, mean=-0.3)
prior = parcels(60_000)
prior = prior[~prior.y | (rng.random(len(prior)) < 1 / 3)]
concept = parcels(40_000)
concept["y"] ^= rng.random(len(concept)) < 0.25
targets = {
    "Covariate: mostly Orange": covariate,
    "Prior: a third of the odds": prior,
    "Concept: 25% flipped": concept,
}

fig, axes = figure(3, sharey=True)
for ax, (title, rows) in zip(axes, targets.items(), strict=True):
    curves = [
        ("true", rows.y, rows.true, GREEN, "o"),
        ("unaware", rows.y, rows.unaware, PURPLE, "s"),
    ]
    if rows is prior:
        curves.append(("true, corrected", rows.y, expit(logit(rows.true) - np.log(3)), INK, "^"))
    diagram(ax, title, curves)
axes[0].set_ylabel("share with Y = 1")
show(fig, "Only the true score under covariate shift and the corrected score stay on the diagonal.")

# %% [markdown] tags=["same-slide"]
# Both scores were calibrated on the source. A fitted model is seldom the true score, so expect its
# curve to move under any of the three. Calibration is something that we check and hope for. The
# second promise is one that we can prove.

# %% [markdown]
# ## A promise that any model can keep
#
# A model $f$ forecasts the time of delivery. It may be a poor one. We run it on nine parcels that
# it was not fitted to, and sort the sizes of its errors, in minutes:
#
# $$1, \quad 2, \quad 2.5, \quad 3, \quad 4, \quad 6, \quad 7, \quad 9, \quad 15.$$
#
# A tenth parcel comes from the same distribution. The nine errors cut the line into ten gaps, and
# the new error falls into one of them. Nothing makes the tenth parcel special. So before we see any
# of the ten, it is as likely to have the smallest error as the second smallest, or the largest.
# **Each gap has the chance $1/10$.**
#
# Eight gaps lie below the eighth error, which is 9. So "the forecast, give or take the eighth
# error" is right with probability $8/10$. For 90% we take the ninth, 15 minutes. For 95% we would
# need the last gap too, which has no end. Nine parcels are too few to promise that.

# %% [markdown]
# ### Split conformal prediction
#
# Choose an **error score** $s(x, y)$, which is large if $y$ would surprise the model, such as
# $|y - f(x)|$. Choose a **level** $1 - \alpha$, such as 90%. (Lesson 12 called $\alpha$ itself the
# level of a test. Both times, $\alpha$ is the chance of a failure.)
#
# 1. Fit the model on some rows. Compute $s_1, \dots, s_n$ on $n$ others, the **calibration rows**.
# 2. Let $k = \lceil (1 - \alpha)(n + 1) \rceil$. The threshold $q$ is the $k$-th smallest score, or
#    $\infty$ if $k > n$.
# 3. For a new $x$, predict the **set** $C(x) = \{y : s(x, y) \le q\}$.
#
# With our score, $C(x)$ is the interval $f(x) \pm q$. The chance that it holds the true $y$ is its
# **coverage**. The name "calibration rows" is traditional; the model need not be calibrated.

# %% [markdown]
# **Claim.** If the calibration rows and the new row are independent draws from one distribution,
# the coverage is at least $1 - \alpha$.
#
# **Proof.** Call the new row's score $s_{n+1}$, and suppose at first that no two scores tie.
#
# $$
# \begin{aligned}
# P\big(Y \in C(X)\big)
#   &= P(s_{n+1} \le q) && \text{definition of } C \\
#   &= P(\text{fewer than } k \text{ of the } n \text{ scores are below } s_{n+1})
#      && q \text{ is the } k\text{-th smallest} \\
#   &= P(s_{n+1} \text{ has one of the ranks } 1, \dots, k \text{ among all } n + 1)
#      && \text{count it in} \\
#   &= k \,/\, (n + 1) && \text{all ranks are equally likely} \\
#   &\ge 1 - \alpha && k \text{ was rounded up.}
# \end{aligned}
# $$
#
# If scores tie, break the ties by lot. A rank of at most $k$ still implies $s_{n+1} \le q$, so the
# coverage can only rise. ∎

# %% [markdown]
# The fourth line does all the work, as it did for lesson 12's permutation test. It needs the
# $n + 1$ scores to be **exchangeable**: every order of them is equally likely. That is why the
# model must not be fitted to the calibration rows, whose errors would then tend to be the smaller.
#
# Here are simulated deliveries. Errors grow with the distance $x$, in standard units. One parcel in
# five is Orange's, and its errors are twice as large.

# %%
from course_kit.demos.deliveries import deliveries
from course_lib.shift import conformal_threshold

rng = np.random.default_rng(1)
x, is_orange, error = deliveries(500, rng)
x_new, is_orange_new, error_new = deliveries(20_000, rng)
s, s_new = abs(error), abs(error_new)

k = int(np.ceil(0.9 * (len(s) + 1)))
q = np.sort(s)[k - 1]
print(f"k = {k}, q = {q:.1f} minutes; the library gives {conformal_threshold(s, 0.9):.1f}")
print(f"coverage of new parcels {np.mean(s_new <= q):.1%}")

# %% [markdown]
# That is not exactly 90%. The proof averages over the new row *and over the calibration rows*. We
# draw those once, and can be lucky or unlucky. Here is the coverage after each of 2,000 draws.

# %% tags=["hide-input"]
ordered, coverages = np.sort(abs(deliveries(200_000, rng)[2])), {}
fig, axes = figure(3, height=2.5)
for ax, n in zip(axes, [19, 99, 999], strict=True):
    thresholds = [conformal_threshold(rng.choice(ordered, n), 0.9) for _ in range(2000)]
    coverages[n] = np.searchsorted(ordered, thresholds) / len(ordered)
    ax.hist(coverages[n], np.linspace(0.6, 1, 61), color=BLUE)
    ax.axvline(0.9, color=INK, linestyle="--", linewidth=1)
    ax.set(title=f"n = {n}: mean {coverages[n].mean():.0%}", xlabel="coverage", ylabel="draws")
    percent(ax.xaxis)
show(fig, "The coverage averages 90% at every size, and spreads less with more calibration rows.")

# %% [markdown] tags=["same-slide"]
# The mean is $k / (n + 1)$, which is exactly 90% at these three sizes. The spread is about
# $\sqrt{\alpha (1 - \alpha) / n}$. To be within two points in 19 draws of 20 takes about 900 rows.
#
# *A good place for a break.*

# %% [markdown]
# ## Ninety per cent of whom?
#
# The promise is also an average over the parcels. Cover all of Blue's 80 parcels and half of
# Orange's 20, and you have covered 90. Ours is not so extreme, but it leans the same way.
#
# The remedy is lesson 03's: **a threshold for each group**, from that group's calibration rows.
# A new Orange parcel is exchangeable with the Orange rows, so the proof holds within the group.

# %%
results = {}
for name, orange in {"Blue": False, "Orange": True}.items():
    own_q = conformal_threshold(s[is_orange == orange], 0.9)
    new = s_new[is_orange_new == orange]
    results[name, "one threshold"] = np.mean(new <= q), 2 * q
    results[name, "its own"] = np.mean(new <= own_q), 2 * own_q

# %% tags=["hide-input"]
formats = {"coverage": ".0%", "width in minutes": ".0f"}
table(pd.DataFrame(results, index=list(formats)).T, formats)

# %% [markdown]
# Orange pays with wider intervals, and Blue's get narrower. The forecast for Orange is no better
# than before. The interval now admits it.
#
# There are other prices. We need $A$ when we predict. Each group needs rows of its own: with fewer
# than nine, a 90% interval is infinite. And within Orange, long trips are still covered less often
# than short ones. We cannot go on splitting until every $x$ is a group. For a continuous $x$, no
# method can promise the level at every $x$, for every distribution, with intervals of finite
# expected width.
#
# What does help is a better score. Divide the error by a forecast of its size, and the intervals
# widen where the model is unsure. The promise holds whether or not that forecast is good.

# %% [markdown]
# ## Coverage under shift
#
# The courier starts to serve more distant places. Now a new parcel *is* special: it tends to have
# the largest error, and the proof fails. Under a covariate shift we can say how special it is.
#
# Take short and long trips, with $w = 1/2$ for a short one and $w = 3$ for a long one. Three
# parcels came from the source and one from the target, and somebody has shuffled them.
#
# | trip | short | short | long | long |
# |---|---|---|---|---|
# | error | 1 | 2 | 5 | 8 |
# | $w$ | 1/2 | 1/2 | 3 | 3 |
# | chance that it is the target's | 1/14 | 1/14 | 6/14 | 6/14 |
#
# With no shift each would have the chance $1/4$. Here a long trip is six times as good a suspect as
# a short one. We now show that the chances are always proportional to the weights.

# %% [markdown]
# Put all $n + 1$ rows $z_j = (x_j, y_j)$ in a bag. How likely is this bag, if row $i$ came from the
# target and the others from the source?
#
# $$
# \begin{aligned}
# p_T(z_i) \textstyle\prod_{j \ne i} p_S(z_j)
#   &= \frac{p_T(z_i)}{p_S(z_i)} \textstyle\prod_j p_S(z_j)
#      && \text{multiply and divide by } p_S(z_i) \\
#   &= \frac{p_T(x_i) \, p_T(y_i \mid x_i)}{p_S(x_i) \, p_S(y_i \mid x_i)}
#      \textstyle\prod_j p_S(z_j) && \text{product rule} \\
#   &= w(x_i) \textstyle\prod_j p_S(z_j) && \text{covariate shift.}
# \end{aligned}
# $$
#
# The product is the same for every $i$. So by Bayes' rule,
#
# $$P(\text{row } i \text{ is the new one} \mid \text{the bag}) = \frac{w(x_i)}{\sum_j w(x_j)} .$$

# %% [markdown]
# Go up the bag's scores until the rows passed hold the share $1 - \alpha$ of its weight. The new
# row is among them with probability at least $1 - \alpha$. That holds for every bag, and so on
# average too.
#
# One difficulty is left. We know the new row's weight, but not its score. So we assume the worst,
# and put it last, at $\infty$. That can only raise the threshold:
#
# $$
# q(x) = \text{the least } q \text{ with } \sum_{i :\, s_i \le q} w(x_i)
#   \;\ge\; (1 - \alpha) \Big( \sum_{i=1}^n w(x_i) + w(x) \Big).
# $$
#
# With equal weights this is the old $k$. In the table, let the last parcel be the new one. The
# others hold $1/14$, $2/14$ and then $8/14$ of the weight. A level of 50% gives $q = 5$, and any
# level above $8/14$ gives $q = \infty$. **If a new row holds more than the share $\alpha$ of the
# weight, its threshold is infinite.** The source has seen too little like it.

# %% [markdown]
# Each new parcel has its own threshold. Let the distances shift from $\mathcal N(0, 1)$ to
# $\mathcal N(1, 1)$, for which $w(x) = e^{x - 1/2}$.

# %%
x_far, _, error_far = deliveries(20_000, rng, shift=1)
w, w_far = np.exp(x - 0.5), np.exp(x_far - 0.5)

order = np.argsort(s)
passed = np.cumsum(w[order])
q_far = np.append(s[order], np.inf)[np.searchsorted(passed, 0.9 * (w.sum() + w_far))]

print(f"plain     {np.mean(abs(error_far) <= q):.0%}")
print(f"weighted  {np.mean(abs(error_far) <= q_far):.0%}")
print("the library agrees:", np.array_equal(q_far, conformal_threshold(s, 0.9, w, w_far)))

# %% [markdown] tags=["same-slide"]
# These are the same lucky calibration rows as before, so the weighted coverage overshoots too.

# %% [markdown]
# The demo puts the two remedies together: *both* means a weighted threshold within each group. It
# uses the true weights.
#
# **Predict.** Do the weights close the gap between Blue and Orange? Do thresholds per group survive
# a shift? What happens to the weighted intervals when the target is very far away?
#
# **Try.** Set the shift to 1, and compare the four thresholds. Then go through the presets. Last,
# with no shift and a threshold per group, raise the level to 99%.

# %% tags=["hide-input"]
from course_kit.demos.coverage import CoverageDemo

CoverageDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# Each remedy mends its own fault. Weights restore the overall coverage, and leave Orange short.
# Thresholds per group make the groups alike, and under a shift both fall short. Here it takes both.
#
# At *Too far* the coverage is better than promised, and most intervals are infinite. "Your parcel
# will come some time" is true and useless, so **always report the size with the coverage**. The
# level 99% needs 99 rows in a group. Orange has about 100, so some samples give it no finite bound.
#
# At *Roadworks* the errors grow while the distances stay. Every $w(x)$ is 1, and the promise fails.
#
# </details>

# %% [markdown]
# ### With estimated weights
#
# The proof needs the true $w$. We estimate it as in lesson 07, by the odds of a domain classifier
# that has seen 200 other rows of each domain. We also try one that sees the distance only through
# heavy noise. Each line is a mean over 200 calibration samples of 500 rows.

# %% tags=["hide-input"]
rng, trials = np.random.default_rng(2), []


def blurred(x):
    return x + rng.normal(0, 2, len(x))


for _ in progress(range(200), "Calibrating"):
    (x, _, error), (x_far, _, error_far) = deliveries(700, rng), deliveries(700, rng, shift=1)
    weights = {"no weights": (np.ones(700),) * 2, "true weights": (np.exp(x), np.exp(x_far))}
    for name, seen in {"estimated": np.asarray, "estimated from a noisy x": blurred}.items():
        u, u_far = seen(x), seen(x_far)
        which = LogisticRegression().fit(
            np.r_[u[500:], u_far[500:]][:, None], np.arange(400) >= 200
        )
        weights[name] = np.exp(which.coef_[0] * u), np.exp(which.coef_[0] * u_far)
    for name, (w, w_far) in weights.items():
        bound = conformal_threshold(abs(error[:500]), 0.9, w[:500], w_far[:500])
        trials.append([name, *(np.mean(abs(c * error_far[:500]) <= bound) for c in (1, 1.5))])

trials = pd.DataFrame(trials, columns=["coverage with", "covariate shift", "and noise × 1.5"])
estimated = trials.groupby("coverage with", sort=False).mean()
table(estimated, ".0%")

# %% [markdown] tags=["same-slide"]
# Good estimates do about as well as the truth, but here the model for $w$ has exactly the right
# form. Weights that see part of the shift mend part of the loss. And when $p(y \mid x)$ changes
# too, even the true $w(x)$ can fail, as here. The inputs give no sign of the extra noise. Target
# labels do, and with them we can calibrate afresh.

# %% [markdown]
# ## Real sentences
#
# For a classifier, take $s(x, y) = 1 - \hat p(y \mid x)$. The set holds each class whose
# probability is at least $1 - q$. With $q = 0.7$, a sentence that is positive with probability 0.9
# gets the set {positive}, and one with 0.6 gets {negative, positive}: "I cannot tell".
#
# We train on 1,000 film reviews from lesson 08, and calibrate on 500 more.

# %%
movies, tweets = load_sentiment("movies"), load_sentiment("tweets")
model = LogisticRegression(C=5).fit(movies.embeddings[:1000], movies.positive[:1000])


def error_scores(sentences, rows):
    """Return s(x, y) for both classes, and for the true one."""
    both = 1 - model.predict_proba(sentences.embeddings[rows])
    return both, both[np.arange(len(both)), sentences.positive[rows]]


q = conformal_threshold(error_scores(movies, slice(1000, 1500))[1], 0.9)
for name, sentences in {"movies": movies, "tweets": tweets}.items():
    both, true = error_scores(sentences, slice(1500, 2000))
    print(f"{name}: coverage {np.mean(true <= q):.0%}, mean size {np.sum(both <= q) / 500:.1f}")

# %% [markdown]
# Now all 12 pairs of domains, with 1,000 calibration rows and 1,000 new ones. The weights are the
# odds of a domain classifier that was trained on neither.

# %% tags=["hide-input"]
domains = {name: load_sentiment(name) for name in TEXT_DOMAINS}
first, second, pairs, afresh = slice(1000), slice(1000, None), {}, []
for S, known in domains.items():
    model = LogisticRegression(C=5).fit(known.embeddings[first], known.positive[first])
    s = error_scores(known, second)[1]
    for T in [name for name in domains if name != S]:
        E_S, E_T = known.embeddings, domains[T].embeddings
        which = LogisticRegression(C=5).fit(np.r_[E_S[first], E_T[first]], np.repeat([0, 1], 1000))
        w, w_new = (np.exp(which.decision_function(E[second])) for E in (E_S, E_T))
        both, true = error_scores(domains[T], second)
        q, q_new = conformal_threshold(s, 0.9), conformal_threshold(s, 0.9, w, w_new)
        pairs[f"{S} → {T}"] = {
            "plain: coverage": np.mean(true <= q),
            "plain: size": np.sum(both <= q) / 1000,
            "weighted: coverage": np.mean(true <= q_new),
            "weighted: size": np.sum(both <= q_new[:, None]) / 1000,
            "q = ∞": np.isinf(q_new).mean(),
        }
        for hundred in np.split(error_scores(domains[T], first)[1], 10):
            q = conformal_threshold(hundred, 0.9)
            afresh.append([np.mean(true <= q), np.sum(both <= q) / 1000])
pairs = pd.DataFrame(pairs).T
formats = {column: ".1f" if "size" in column else ".0%" for column in pairs}
table(pd.concat([pairs, pairs.mean().to_frame("mean").T]), formats)

# %% [markdown]
# The plain promise fails for most pairs, and most of all for a model trained on tweets. Those are
# easy, so its threshold is tight.
#
# The weighted sets cover well, but look at how. The domains barely overlap, so a new sentence often
# holds more than a tenth of its bag's weight. Most thresholds are infinite, and most sets say
# "negative or positive". The method has not adapted the model. It has told us that these source
# rows say little about this target.
#
# A hundred labelled target sentences would serve better. They are exchangeable with the next one,
# so the plain proof holds for them, whatever the shift was. Here is the mean over the 12 pairs,
# each with ten such samples, and with the models unchanged.

# %% tags=["hide-input", "same-slide"]
print("100 target labels: coverage {:.0%}, mean size {:.1f}".format(*np.mean(afresh, axis=0)))

# %% [markdown]
# ## Quiz
#
# <details><summary>1. The model ignores its input, and always forecasts noon. What is the coverage
# of its 90% conformal intervals?</summary>
#
# At least 90%: the proof never looks at the model. A bad model pays in width.
#
# </details>
#
# <details><summary>2. Your own parcel's interval is 14:10 to 14:25. Is the chance 90% that it comes
# then?</summary>
#
# Not necessarily. The 90% is an average over parcels and over calibration samples. If yours is a
# long trip to the country, its chance may be far lower.
#
# </details>
#
# <details><summary>3. Only the share of Orange parcels changes. Which needs weights: one threshold,
# or a threshold per group?</summary>
#
# Only the single threshold. Within each group nothing has moved, so each keeps its level, and so
# does any mixture of them.
#
# </details>

# %% [markdown]
# ## Recap
#
# - A **calibrated** score means what it says. Calibration by group gives sufficiency, and does not
#   follow from calibration overall.
# - Covariate shift spares the calibration of the true score, but need not spare a coarser one's.
# - **Split conformal prediction** takes the $\lceil (1 - \alpha)(n + 1) \rceil$-th smallest
#   held-out error. Its coverage holds for any model, on average over exchangeable rows.
# - A threshold per group extends the promise to each group, and true weights extend it to a
#   covariate shift. Both can cost width, up to infinity. Neither mends a concept shift.

# %% [markdown]
# ## Sources and further reading
#
# This lesson is in neither Lampert's lecture nor Kouw and Loog's paper. Conformal prediction is set
# out in Vovk, Gammerman and Shafer, *Algorithmic Learning in a Random World* (2005), and its
# weighted form is from Tibshirani and others, below. The examples and experiments are ours.
#
# **The code** is in `course_lib/shift/calibration.py` and `course_lib/shift/conformal.py`. Run
# `conformal_threshold??` in a cell to read it.

# %% [markdown]
# - Angelopoulos and Bates, *A Gentle Introduction to Conformal Prediction and Distribution-Free
#   Uncertainty Quantification* (2021). A tutorial with worked examples, and the place to start.
# - Tibshirani, Barber, Candès and Ramdas, *Conformal Prediction Under Covariate Shift* (2019). The
#   weighted threshold, with its proof in full.
# - Barber, Candès, Ramdas and Tibshirani, *The Limits of Distribution-Free Conditional Predictive
#   Inference* (2021). The level cannot be promised at every $x$. This asks which weaker promises
#   can be kept.
# - Gibbs, Cherian and Candès, *Conformal Prediction with Conditional Guarantees* (2025). Treats
#   groups and covariate shifts as one problem, and covers a chosen family of them at once.
# - Ovadia and others, *Can You Trust Your Model's Uncertainty?* (2019). Finds that calibration
#   worsens as a shift grows, even after it was repaired on the source.
#
# **Practise:** [sheet 14](../exercises/14_calibration_and_coverage.ipynb).
# **Next:** [15 · Causes, individuals and law](15_causes_individuals_and_law.ipynb).
