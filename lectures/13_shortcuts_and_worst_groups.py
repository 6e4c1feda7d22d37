# %% [markdown]
# # 13 · Shortcuts and worst groups
#
# A model reads reviews, and tells praise from complaint more than nine times in ten. Then someone
# writes a kind word about a film, and it is almost always wrong. **What did it learn, and how do we
# make it learn what we meant?** This lesson belongs to the optional Part IV, which goes beyond the
# course's two sources. It needs lessons 08 and 10 to 12.
#
# By the end you can
#
# - explain why a model takes a shortcut, and why an average hides it;
# - train for the worst group, by balancing and by group DRO, and say when each works;
# - choose among models for the sake of their worst group;
# - audit the intersections of groups without being fooled by small ones.
#
# *About 65 minutes.*

# %% [markdown]
# ## A planted shortcut
#
# We use lesson 08's sentences from movie and product reviews, as embeddings. $Y = 1$ is a positive
# sentence, and the attribute $A$ is its topic. **The sentences are real, but the correlation is
# planted:** we draw 1,000 of them so that in 95%, products are praised and movies are panned.
#
# A **group** $g$ is a pair of a topic and a label, so there are four. We test on 300 new sentences
# from each. `logistic(C)` is short for scikit-learn's logistic regression, solved precisely.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy.special import logit
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression

from course_kit.demos.planted_shortcut import GROUPS, LEARNERS, Sample, accuracies, plant, shares
from course_lib.capstone import INPUTS, adult_study
from course_lib.datasets import load_adult
from course_lib.fairness import gap_test, independence_gap, rate_intervals
from course_lib.plots import GREEN, GREY, INK, PURPLE, RED, figure, percent, show, table
from course_lib.progress import progress
from course_lib.robust import GroupDRO


def logistic(C):
    return LogisticRegression(C=C, solver="newton-cg", tol=1e-6)


# %%
(X, y, group), validation, test = plant(agreement=0.95)
plain = logistic(C=10).fit(X, y)


def by_group(model, sample=test):
    right = model.predict(sample.X) == sample.y
    return np.bincount(sample.group, right) / np.bincount(sample.group)


# %% tags=["slide", "hide-input"]
sizes = np.bincount(group)
table(pd.DataFrame({"training sentences": sizes, "test accuracy": by_group(plain)}, GROUPS), ".0%")
print(f"accuracy on equally skewed test data {by_group(plain) @ sizes / len(y):.0%}")

# %% [markdown] tags=["same-slide"]
# An ordinary test split would be skewed like the training data, and would report a fine model. In
# the two rare groups it does far worse than a coin. It has mostly learned to tell films from
# gadgets. Such a feature is a **shortcut**, or a *spurious correlation*: it predicts the label in
# the source, for a reason that need not last.

# %% [markdown]
# ### The model did as it was told
#
# Suppose that the topic $a$ can be read from the sentence $x$. Bayes' rule splits the log-odds into
# what the sentence says, and what its topic gives away:
#
# $$
# \log \frac{p_S(Y=1 \mid x)}{p_S(Y=0 \mid x)}
#   = \underbrace{\log \frac{p(x \mid Y=1, a)}{p(x \mid Y=0, a)}}_{\text{the words}}
#   + \underbrace{\log \frac{p_S(Y=1 \mid a)}{p_S(Y=0 \mid a)}}_{\text{the topic}}.
# $$
#
# For a movie the second term is $\log(5/95)$. So the words must favour praise by 19 to 1 before the
# *best possible* classifier for this source calls a movie review positive.
#
# This is no overfitting, and more of the same data will not cure it. A model learns whatever
# predicts in the source. Nothing in the sample says which of the two terms we meant.

# %% [markdown]
# ## The worst mixture is the worst group
#
# Suppose that in the target only the groups' shares change, to some $q$, and each group's sentences
# stay as they are. That is lesson 06's prior shift, with the group in the place of the class. Let
# $\mathcal{R}_g(\theta)$ be the risk of the model $\theta$ in group $g$. Then
#
# $$
# \begin{aligned}
# \mathcal{R}_T(\theta) &= \sum_g q_g \, \mathcal{R}_g(\theta) && \text{total expectation} \\
#   &\le \sum_g q_g \, \max_h \mathcal{R}_h(\theta) && \text{each term is at most the largest} \\
#   &= \max_h \mathcal{R}_h(\theta) && \text{the shares sum to 1.}
# \end{aligned}
# $$
#
# A target made of the worst group alone reaches that bound. So **the worst group's risk is exactly
# what you can promise for every mixture.** It is also a notion of fairness: unlike a gap, it cannot
# be improved merely by serving a well-served group worse.

# %% [markdown]
# ## Balance the groups
#
# If all four groups were equally common, the topic's term would be $\log 1 = 0$. There are two easy
# ways to get there. **Reweight:** give each of a group's $n_g$ rows the weight $n / (4 n_g)$, which
# is $w = p_T / p_S$ for a target with equal groups. **Subsample:** cut every group down to the size
# of the smallest. Our rows are in random order, so we can keep each group's first ones.

# %%
w = len(y) / (4 * sizes[group])
kept = np.concatenate([np.flatnonzero(group == g)[: sizes.min()] for g in range(4)])

# %% tags=["hide-input"]
balanced = {"rows": sizes, "weight of a row": len(y) / (4 * sizes)}
balanced |= {"total weight": np.bincount(group, w), "rows kept": np.bincount(group[kept])}
table(pd.DataFrame(balanced, GROUPS), ".1f")

# %% [markdown]
# ## Or play for the worst group
#
# Equal shares are one guess at the target. **Group DRO**, for *distributionally robust
# optimisation*, lets an adversary choose the shares:
#
# $$
# \min_\theta \; \max_q \; \sum_g q_g \, \mathcal{R}_g(\theta) + \Omega(\theta)
#   \;=\; \min_\theta \; \max_g \; \mathcal{R}_g(\theta) + \Omega(\theta).
# $$
#
# Here $\mathcal{R}_g$ is the mean logistic loss on the group's *training* rows, and
# $\Omega(\theta) = \lVert\theta\rVert^2 / (2 C n)$ is the usual penalty: a small $C$ is a strong
# one.
#
# This is lesson 10's game again. There the adversary chose labels, and here it chooses groups. Any
# $\theta$ gives an upper bound on the game's value: its worst group's risk, plus the penalty. Any
# $q$ gives a lower bound: the value of our best reply to it. The loss is convex, so the two meet.

# %% [markdown]
# ### Two groups, by hand
#
# Let $\theta$ be one number, with no penalty. One group wants $\theta = 0$. The other wants
# $\theta = 2$, and is noisier: $\mathcal{R}_1 = \theta^2$ and $\mathcal{R}_2 = (\theta - 2)^2 + 2$.
# If the second has the share $q$, our best reply is $\theta = 2q$.
#
# | | $q$ | $\theta$ | $\mathcal{R}_1$ | $\mathcal{R}_2$ | Lower bound | Upper bound |
# |:--|--:|--:|--:|--:|--:|--:|
# | plain, if group 2 is rare | 0.1 | 0.2 | 0.04 | 5.24 | 0.56 | 5.24 |
# | balanced | 0.5 | 1 | 1 | 3 | 2 | 3 |
# | group DRO | 0.75 | 1.5 | 2.25 | 2.25 | 2.25 | 2.25 |
#
# The lower bound is $(1 - q)\,\mathcal{R}_1 + q\,\mathcal{R}_2$, and the upper is the larger risk.
# The adversary moves weight to whichever group is worse off, until they tie. Balancing makes up for
# a group's being *rare*. Group DRO also makes up for its being *hard*.

# %% [markdown]
# For the sentences, the best reply to $q$ is a weighted logistic regression. The adversary
# multiplies each share by $e^{\text{step} \cdot \mathcal{R}_g}$, and rescales them to sum to 1.

# %%
C, q = 10, np.full(4, 1 / 4)
for _ in range(15):
    reply = logistic(C).fit(X, y, sample_weight=len(y) * (q / sizes)[group])
    losses = np.logaddexp(0, -(2 * y - 1) * reply.decision_function(X))
    risks = np.bincount(group, losses) / sizes
    penalty = np.sum(reply.coef_**2) / (2 * C * len(y))
    lower, upper = q @ risks + penalty, risks.max() + penalty
    q = q * np.exp(3 * risks) / (q @ np.exp(3 * risks))

robust = GroupDRO(C).fit(X, y, group)
print(f"by hand   from {lower:.3f} to {upper:.3f}")
print(f"GroupDRO  {robust.objective_:.3f}, duality gap within 0.0001: {robust.gap_ <= 1e-4}")

# %% [markdown]
# ## Turn up the shortcut
#
# The demo trains the three learners on more and more skewed samples. At 50% the topic says nothing
# about the sentiment.
#
# **Predict.** As the shortcut grows, does plain training's *average* accuracy rise or fall? Which
# learner will have the best worst group?
#
# **Try.** Move the slider to 95%. Then get any learner's worst group above 60%, with the other two
# controls. Does the strong penalty help all three?

# %% tags=["hide-input"]
from course_kit.demos.shortcut import ShortcutDemo

ShortcutDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# Plain training's average *rises* while its worst group collapses: the better the shortcut, the
# better the model looks. Balancing and group DRO give up some of that average for the worst group.
#
# At 95% the winner is subsampling, which throws away nine sentences in ten. The strong penalty
# helps reweighting and group DRO. It harms plain training, which is left with little but the
# shortcut. At 99% each rare group has five sentences, and no worst group is much above a coin.
#
# </details>
#
# *A good place for a break.*

# %% [markdown]
# ## Ten draws, four penalties
#
# One draw could be luck. Here are ten at 95%, with each learner's mean and standard deviation.

# %% tags=["hide-input"]
Cs, seeds = [0.01, 0.1, 1.0, 10.0], range(10)
# found[learner][seed, C, part, group], where part 0 is for validation and part 1 for the test
found = {
    learner: np.array([[accuracies(learner, 0.95, C, seed) for C in Cs] for seed in seeds])
    for learner in progress(LEARNERS, "Training")
}
unskewed = np.mean([accuracies("plain", 0.5, 1.0, seed)[1].min() for seed in seeds])

fig, axes = figure(2, height=3.1)
styles = [("o-", INK), ("s--", GREEN), ("^-.", RED), ("D:", PURPLE)]
for (learner, runs), (style, colour) in zip(found.items(), styles, strict=True):
    measures = runs[:, :, 1] @ shares(0.95), runs[:, :, 1].min(axis=2)
    for ax, values in zip(axes, measures, strict=True):
        mean, spread = values.mean(axis=0), values.std(axis=0, ddof=1)
        ax.plot(Cs, mean, style, color=colour, markersize=5, label=learner)
        ax.fill_between(Cs, mean - spread, mean + spread, color=colour, alpha=0.15, linewidth=0)
axes[1].axhline(unskewed, color=GREY, linewidth=1)
axes[1].annotate(f"trained without a shortcut: {unskewed:.0%}", (0.01, unskewed + 0.03))
for ax, title in zip(axes, ["Average, equally skewed", "Worst group"], strict=True):
    ax.set(title=title, xscale="log", xlabel="C (the penalty weakens to the right)", ylim=(0, 1))
    ax.set(ylabel="test accuracy", xticks=Cs, xticklabels=[f"{C:g}" for C in Cs])
    percent(ax.yaxis)
axes[0].legend(loc="lower left", ncols=2)
show(fig, "Plain training has the best average and the worst worst group. Balancing beats DRO.")

# %% [markdown] tags=["same-slide"]
# **For the worst group, balancing beats group DRO here**, at every penalty. Subsampling hardly
# cares about the penalty, and reweighting matches it when the penalty is strong. None of them is as
# good as a sample without the shortcut.

# %% [markdown]
# ### Why the penalty matters
#
# Group DRO did solve its problem: the duality gap proves it. Look at what that problem was.

# %% tags=["hide-input"]
columns = {
    "adversary's q": robust.group_weights_.to_numpy(),
    "training risk": robust.group_risks_.to_numpy(),
    "training accuracy": by_group(robust, Sample(X, y, group)),
    "test accuracy": by_group(robust),
}
table(pd.DataFrame(columns, GROUPS), dict.fromkeys(columns, ".0%") | {"training risk": ".2f"})

# %% [markdown] tags=["same-slide"]
# With 384 features, the model can learn 25 sentences by heart, and keep the shortcut for the rest.
# To the adversary, who sees only training risks, the rare groups then look *easy*: the four risks
# tie when they have less than a quarter each. Fixed weights fail likewise, as a row that is fitted
# well pulls little, however heavy it is. A strong penalty makes learning by heart dearer, but the
# rare groups still look easier than they are. Subsampling needs no penalty, because in its sample
# the topic says nothing. The sheet tries a more wary adversary.

# %% [markdown]
# ### Where group DRO wins
#
# Training risks mean something when each group has many rows for each parameter. Take Adult, with
# lesson 11's four inputs and the four groups of sex and income. The smallest has over 500 rows.

# %% tags=["hide-input"]
source, pool, held_out = adult_study()
cells, inputs, rich = ["sex", "high_income"], source[INPUTS], source.high_income
equalising = len(source) / (4 * source.groupby(cells).score.transform("size"))
models = {
    "plain": LogisticRegression(solver="newton-cholesky").fit(inputs, rich),
    "reweighted": LogisticRegression(solver="newton-cholesky").fit(inputs, rich, equalising),
    "group DRO": GroupDRO().fit(inputs, rich, source[cells]),
}
rows = {}
for name, model in models.items():
    margin = (2 * held_out.high_income - 1) * model.decision_function(held_out[INPUTS])
    scored = held_out.assign(loss=np.logaddexp(0, -margin), right=margin > 0)
    each = scored.groupby(cells)[["loss", "right"]].mean()
    rows[name] = [scored.right.mean(), each.right.min(), each.loss.max()]
formats = {"average accuracy": ".0%", "worst group's accuracy": ".0%", "worst group's risk": ".2f"}
table(pd.DataFrame(rows, list(formats)).T, formats)

# %% [markdown] tags=["same-slide"]
# On held-out people group DRO now has the best worst group, since these groups differ in how hard
# they are, and not just in size. Try balancing first, and keep group DRO if it beats that.

# %% [markdown]
# ## Choosing needs groups too
#
# We read the good penalties off the *test* set, which is cheating. In earnest we would have a
# validation sample, skewed like the rest: 400 sentences, with ten in each rare group. Choose $C$ on
# it in two ways, and see what each choice does to the worst group in the test.

# %% tags=["hide-input"]
chosen = {}
for learner, runs in found.items():
    validated, worst_in_test = runs[:, :, 0], runs[:, :, 1].min(axis=2)  # by seed and by C
    merits = {
        "by the average": validated @ shares(0.95),
        "by the worst group": validated.min(axis=2),
    }
    chosen[learner] = {
        how: worst_in_test[seeds, merit.argmax(axis=1)].mean() for how, merit in merits.items()
    }
table(pd.DataFrame(chosen).T.rename_axis("C chosen"), ".0%")

# %% [markdown] tags=["same-slide"]
# Wherever the penalty matters, the average picks a bad one, for it rewards the shortcut. Even ten
# labelled sentences in each rare group choose better. So a method that *trains* without group
# labels may still need them to be tuned. And someone had to suspect the topic in the first place.

# %% [markdown]
# ### Adaptation and generalisation
#
# Nothing in this lesson has looked at a target. That sets it apart from Parts II and III.
#
# | | Sees | Aims at |
# |:--|:--|:--|
# | Domain adaptation | a source, and a sample of the target | that target |
# | **Domain generalisation** | several source domains, and no target | domains not seen yet |
#
# With domains as its groups, group DRO is one method of domain generalisation. Its bound covers
# mixtures of the domains it saw. About a new topic, such as restaurants, it promises nothing.

# %% [markdown]
# ## Intersections
#
# Which groups should we look at? People have a sex *and* a race. Buolamwini and Gebru (2018) tested
# commercial systems that guess gender from a face. The error rate was at most 0.8% for
# lighter-skinned men, and up to 34.7% for darker-skinned women.
#
# Checking one attribute at a time can miss such a group altogether. Take four equally large cells,
# with these acceptance rates:
#
# | | Blue | Orange | All |
# |:--|--:|--:|--:|
# | Women | 80% | 20% | **50%** |
# | Men | 20% | 80% | **50%** |
# | All | **50%** | **50%** | |
#
# The rule satisfies independence by sex, and by colour. By both, its gap is 60 points. Kearns,
# Neel, Roth and Wu (2018) call this *fairness gerrymandering*.

# %% [markdown]
# Does it happen by accident? Take lesson 11's score for Adult. Move a bar for each sex and a bar
# for each race, in turn, until 20% of every sex and 20% of every race are accepted. The categories
# are those of the 1994 census. Passing both columns as `groups` crosses them.

# %%
people = pd.concat([source, pool]).join(load_adult().race.astype(str))
margin = logit(people.score.clip(1e-9, 1 - 1e-9))
for attribute in 10 * ["sex", "race"]:
    margin -= margin.groupby(people[attribute]).transform("quantile", 0.8)
accepted, both = margin > 0, people[["sex", "race"]]

for name, groups in {"sex": people.sex, "race": people.race, "both": both}.items():
    print(f"independence gap by {name:4} {independence_gap(accepted, groups):5.1%}")

# %% tags=["slide", "hide-input"]
rates, n = rate_intervals(None, accepted, both), people.groupby(["sex", "race"]).size()
fig, ax = figure(height=3.3, width=8.4)
names = [f"{sex}, {race} ({n[sex, race]:,})" for sex, race in rates.index]
ax.axvline(0.2, color=GREY, linewidth=1)
ax.hlines(names, rates.low, rates.high, color=INK)
ax.plot(rates.estimate, names, "o", color=INK)
ax.set(xlabel="acceptance rate, with its 95% interval", ylim=(9.6, -0.6))
percent(ax.xaxis)
show(fig, "Ten cells of sex and race. The rates furthest from 20% belong to the smallest cells.")

# %% [markdown] tags=["same-slide"]
# Next to no gap by sex or by race, and 14 points by both. But look at who makes that gap: two of
# the smallest cells. Before we call it a finding, we should ask what chance alone would do.

# %% [markdown]
# ## Small cells
#
# A **lottery** that accepts anyone with probability 20% is as fair as a rule can be. Run it on the
# same ten cells. A cell of $n_a$ people has a standard error of $\sqrt{0.2 \cdot 0.8 / n_a}$, which
# is over four points for 80 people, and the gap picks out the two most extreme cells.

# %%
rng = np.random.default_rng(0)
lottery_gaps = np.ptp(rng.binomial(n, 0.2, size=(10_000, len(n))) / n.to_numpy(), axis=1)
print(f"a fair lottery's median gap {np.median(lottery_gaps):.0%}")
print(f"its gap is at least ours in {np.mean(lottery_gaps >= np.ptp(rates.estimate)):.0%} of runs")

# %% [markdown]
# So we need a test. If the cell does not matter, then shuffling the cells among the people changes
# nothing, and lesson 12's permutation p-value applies to any statistic. The gap is a poor one,
# since the tiniest cells decide it. `gap_test` counts each cell by its size:
#
# $$\chi^2 = \sum_a \frac{n_a \, (r_a - r)^2}{r \, (1 - r)},$$
#
# where $r_a$ is the cell's rate and $r$ everyone's. Each term is the cell's distance from $r$ in
# its own standard errors, squared. For a TPR, the test shuffles among those with $Y = 1$ only.
# Beside our rule, we test one with a bar for each sex alone.

# %%
by_sex_alone = people.score > people.groupby("sex").score.transform("quantile", 0.8)
for name, r in {"bars by sex and by race": accepted, "bars by sex alone": by_sex_alone}.items():
    result = gap_test(None, r, both)
    print(f"{name:23}  χ² = {result.statistic:5.1f}  p = {result.p_value:.4f}")

# %% [markdown] tags=["same-slide"]
# The second rule's cells clearly differ. The first seems to pass with ease, but we have broken a
# rule of our own: we audited it on the people that it was fitted to.

# %% [markdown]
# Ten cells can differ in nine independent ways, their *degrees of freedom*, and by chance each adds
# about 1 to $\chi^2$. Our bars have removed five: one between the sexes and four between the races.
# Neither the shuffles nor the lottery know that. For cells as large as these, chance follows the
# *chi-squared distribution*, so we can ask what to expect of the four that are left.

# %%
statistic = gap_test(None, accepted, both).statistic
for freedom in [9, 4]:
    print(f"with {freedom} degrees of freedom, p = {chi2.sf(statistic, freedom):.2f}")

# %% [markdown] tags=["same-slide"]
# Nine gives about what the shuffles gave. Four, the right number, makes it a borderline case. These
# people do not show that the rule is unfair by both, and still less that it is fair: the intervals
# allow large differences in the small cells. What settles it is more people, and new ones.

# %% [markdown]
# ### Level and power
#
# To see what the test can find, simulate eight groups of 5, 10, 20, …, 640 people, accepted at a
# rate of 30%. Raise one group's rate, and count how often 200 audits reject at the 5% level.

# %% tags=["hide-input"]
group_sizes = 5 * 2 ** np.arange(8)


def p_values(hits):
    """Return the permutation p-values of χ² and of the gap, given each group's number accepted."""
    counts = np.r_[hits, group_sizes - hits]
    decisions, groups = np.repeat([1, 0], 8), np.tile(range(8), 2)
    ours = gap_test(
        None, decisions, groups, n_permutations=199, sample_weight=counts, random_state=rng
    )
    shuffled = rng.multivariate_hypergeometric(group_sizes, hits.sum(), 199)
    gaps = np.ptp(np.vstack([hits, shuffled]) / group_sizes, axis=1)
    return ours.p_value, np.mean(gaps >= gaps[0] - 1e-12)


def rejections(size, rise, audits=200):
    hits = rng.binomial(group_sizes, 0.3 + rise * (group_sizes == size), (audits, 8))
    return np.mean(np.array([p_values(audit) for audit in hits]) <= 0.05, axis=0)


level = rejections(0, 0, audits=1000)
fig, axes = figure(2, height=2.8)
for ax, (size, top) in zip(axes, [(160, 0.2), (10, 0.6)], strict=True):
    rises = np.linspace(0, top, 5)
    power = np.array([level, *(rejections(size, rise) for rise in rises[1:])])
    ax.axhline(0.05, color=GREY, linewidth=1)
    ax.plot(rises, power[:, 0], "o-", color=GREEN, label="χ², weighted by size")
    ax.plot(rises, power[:, 1], "s--", color=RED, label="the gap, max − min")
    ax.set(title=f"The odd group has {size} people", ylim=(0, 1.03), xticks=rises)
    ax.set(xlabel="rise in its rate", ylabel="audits that reject")
    percent(ax.xaxis, ax.yaxis)
    ax.legend(loc="upper left")
show(fig, "Both tests start near 5%. With a large odd group, only the weighted one gains power.")

# %% [markdown]
# With no difference, a test should reject at most 5% of the time, give or take the simulation's
# own error. That is its **level**, here from 1,000 audits.

# %% tags=["hide-input"]
print(f"false alarms: χ² {level[0]:.1%}, the gap {level[1]:.1%}")

# %% [markdown] tags=["same-slide"]
# Their **power** is far from equal. Twenty points in a group of 160 are nearly always found by
# $\chi^2$, and hardly ever by the gap, which is busy with the group of five. For ten people,
# neither test is reliable until the difference is enormous.
#
# The groups that are easiest to wrong are thus the hardest to audit. Report each cell's size and
# interval, name the cells before you look, and never read "not significant" as "fair".

# %% [markdown]
# ## Quiz
#
# <details><summary>1. You collect a hundred times as many reviews, equally skewed. Does plain
# training drop the shortcut?</summary>
#
# No. It reads the words better, but the topic's term belongs to the best classifier for that
# source. Balancing does gain: each rare group now has 2,500 sentences.
#
# </details>
#
# <details><summary>2. Would it do to balance the two classes, or the two topics?</summary>
#
# No. Both are balanced already, at 500 each. The shortcut is in their combination.
#
# </details>
#
# <details><summary>3. The groups are clinics, and one small clinic's labels are pure noise. What
# does group DRO do?</summary>
#
# Unless the model can learn them by heart, that clinic's risk stays near $\log 2$ at best, so it
# gets nearly all of $q$. The model then tends to hedge for everyone, and to little purpose.
#
# </details>

# %% [markdown]
# ## Recap
#
# - A model learns whatever predicts in the source. A test set from the same source hides that.
# - The worst mixture of groups is the worst group. **Group DRO** minimises that group's *training*
#   risk, and a duality gap proves that it did.
# - A model that can learn the rare groups by heart defeats weights, fixed or adversarial. Penalise
#   it, or subsample. On our sentences, balancing beat group DRO; on Adult it was the other way.
# - Choose among models by the worst group too, which takes some group labels.
# - Fair by each attribute need not be fair by both. But small cells show large gaps by chance, so
#   test, with a statistic that knows their sizes.

# %% [markdown]
# ## Sources and further reading
#
# This lesson goes beyond Lampert's lecture and Kouw and Loog's paper. Group DRO and the role of the
# penalty are from Sagawa and others, and the comparison with balancing from Idrissi and others. The
# planted shortcut, the solver and the experiments are ours. The sentences and their ratings are
# from Hutto and Gilbert (2014).
#
# **The code** is in `course_lib/robust/group_dro.py` and `course_lib/fairness/significance.py`, and
# the experiment in `course_kit/demos/planted_shortcut.py`. Run `GroupDRO??` in a cell to read it.

# %% [markdown]
# - Sagawa, Koh, Hashimoto and Liang, *Distributionally Robust Neural Networks for Group Shifts*
#   (ICLR 2020). Group DRO for deep networks, where it helps only with strong regularisation.
# - Idrissi, Arjovsky, Pezeshki and Lopez-Paz, *Simple Data Balancing Achieves Competitive
#   Worst-Group-Accuracy* (2022). Group labels matter most for choosing the model.
# - Yang, Zhang, Katabi and Ghassemi, *Change is Hard* (ICML 2023). Twenty methods on twelve data
#   sets. They help with some kinds of shift and not others, and the worst *class* often serves to
#   choose a model.
# - Kearns, Neel, Roth and Wu, *Preventing Fairness Gerrymandering* (ICML 2018). Auditing and
#   learning when the subgroups are too many to list.
# - Buolamwini and Gebru, *Gender Shades* (2018). An audit by skin type and gender together.
#
# **Practise:** [sheet 13](../exercises/13_shortcuts_and_worst_groups.ipynb).
# **Next:** [14 · Calibration and coverage](14_calibration_and_coverage.ipynb).
