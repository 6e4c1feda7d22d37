# %% [markdown]
# # 12 · Detecting shift
#
# Your model has been at work for a month. New inputs arrive every day, and their labels will not
# come for a year. **Is it still as good as on the day you tested it?** So far we were told what had
# shifted. Now we must find out. This lesson belongs to the optional Part IV, which goes beyond the
# course's two sources. It needs lessons 06 to 09.
#
# By the end you can
#
# - test whether the inputs have moved, and say what an alarm does and does not mean;
# - test whether a prior shift alone could explain the target;
# - estimate the target accuracy, and choose a model, without target labels;
# - diagnose two tables of your own, and say what they cannot tell you.
#
# *About 75 minutes.*

# %% tags=["hide-input"]
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu, norm
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from course_lib.datasets import TEXT_DOMAINS, load_adult, load_sentiment
from course_lib.own_data import describe_columns, read_table  # noqa: F401 (for the reader's files)
from course_lib.plots import BLUE, GREEN, GREY, INK, PURPLE, figure, percent, show, table
from course_lib.progress import progress
from course_lib.shift import LogisticRatio, effective_sample_size

# %% [markdown]
# ## Has anything moved?
#
# Lesson 09 measured how far apart two samples are by training a classifier to tell them apart. But
# a classifier can be lucky. How good must it be before we believe it?
#
# Suppose that it has given scores to six rows that it never saw. High means "target".
#
# | score | 0.1 | 0.3 | 0.4 | 0.6 | 0.7 | 0.9 |
# |---|---|---|---|---|---|---|
# | rank | 1 | 2 | 3 | 4 | 5 | 6 |
# | came from | S | S | T | S | T | T |
#
# Of the nine pairs of a source row and a target row, eight are in the right order. That share is
# the **AUC**, $8/9$.

# %% [markdown]
# Now assume that nothing has moved, $p_S(x) = p_T(x)$. This is the **null hypothesis**. Then a
# row's score has nothing to do with where it came from, and the three Ts could as well stand under
# any other three ranks. There are $\binom63 = 20$ such choices, all equally likely.
#
# Two of them do at least as well as ours: the ranks 4, 5, 6, and our own 3, 5, 6. So luck alone
# does this well with probability $2/20$. That is the **p-value**.

# %%
scores = np.array([0.1, 0.3, 0.4, 0.6, 0.7, 0.9])
aucs = [roc_auc_score(np.isin(range(6), rows), scores) for rows in combinations(range(6), 3)]
print(f"p = {np.mean(np.round(9 * np.array(aucs)) >= 8):.2f}")

# %% [markdown]
# ### The permutation test
#
# With hundreds of rows there are too many choices to list, so we draw $B$ of them at random.
#
# 1. Split each sample in half. Train the classifier on the first halves, once.
# 2. Score the other halves. Call their AUC $U_0$.
# 3. Shuffle the labels S and T among those rows $B$ times, to get $U_1, \dots, U_B$.
#
# $$p = \frac{1 + \#\{b \ge 1 : U_b \ge U_0\}}{1 + B}.$$
#
# The two ones count the real labelling, which is as good as itself. So $p$ is never 0: with 999
# shuffles, the least is 0.001. We raise an **alarm** if $p \le \alpha$, for a **level** $\alpha$
# such as 5%.

# %% [markdown]
# How often is the alarm false? Under the null hypothesis the held-out rows are independent draws
# from one distribution, and the classifier owes nothing to them. So the real labelling is just one
# more shuffle, and $U_0$ is as likely to hold any place among the $B + 1$ values as any other.
#
# $$
# \begin{aligned}
# P(p \le \alpha)
#   &= P\big(\text{at most } \alpha (B + 1) \text{ of all the values are} \ge U_0\big)
#      && \text{definition of } p \\
#   &\le P\big(U_0 \text{ holds one of the top } \lfloor \alpha (B + 1) \rfloor
#      \text{ places}\big) && \text{break ties by lot} \\
#   &= \lfloor \alpha (B + 1) \rfloor \,/\, (B + 1) && \text{all places are equally likely} \\
#   &\le \alpha .
# \end{aligned}
# $$
#
# We assumed nothing about the distribution, or about the classifier. A poor classifier misses
# shifts, but it does not invent them. We did assume **independent rows**. Ten visits by one patient
# are not ten draws.

# %% [markdown]
# Here is the whole test, on a target whose first feature of five has moved by 0.4. The AUC grows
# with the sum of the target's ranks, so that sum is all we need to shuffle.

# %%
from scipy.stats import rankdata

from course_lib.shift import shift_test

rng = np.random.default_rng(0)
X_S, X_T = rng.normal(size=(400, 5)), rng.normal(size=(400, 5)) + [0.4, 0, 0, 0, 0]

is_target = np.repeat([False, True], 200)
classifier = LogisticRegression().fit(np.r_[X_S[:200], X_T[:200]], is_target)
ranks = rankdata(classifier.decision_function(np.r_[X_S[200:], X_T[200:]]))
shuffled = np.array([ranks[rng.permutation(is_target)].sum() for _ in range(999)])

print(f"by hand     p = {(1 + np.sum(shuffled >= ranks[is_target].sum())) / 1000:.3f}")
print(f"shift_test  p = {shift_test(X_S, X_T).p_value:.3f}")

# %% [markdown] tags=["same-slide"]
# The library draws its own halves and has its own classifier, so the two need not agree.

# %% [markdown]
# ### Why give up half of the rows?
#
# It is tempting to score every row by cross-validation, and to shuffle against those scores. But
# then each score depends on the labels of other rows, and a shuffle no longer imitates the real
# labelling. We try it 2,000 times, on samples between which nothing has moved.

# %% tags=["hide-input"]
X = np.random.default_rng(1).normal(size=(2000, 2, 100, 5))  # trial, domain, row, feature


def scored(train, test):
    """Score rows along the difference between the two domains' training means."""
    direction = X[:, 1, train].mean(axis=1) - X[:, 0, train].mean(axis=1)
    return np.einsum("tdrf,tf->tdr", X[:, :, test], direction)


row = np.arange(100)
ways = {
    "the training rows": scored(row, row),
    "all rows, by five-fold cross-validation": np.dstack(
        [scored(row % 5 != k, row % 5 == k) for k in range(5)]
    ),
    "a held-out half": scored(row < 50, row >= 50),
}
# Mann and Whitney's test has a formula for what the shuffles would give.
false_alarms = {
    way: np.mean(mannwhitneyu(g[:, 1], g[:, 0], alternative="greater", axis=1).pvalue <= 0.05)
    for way, g in ways.items()
}
table(pd.Series(false_alarms, name="false alarms at level 5%").rename_axis("scores of"), ".0%")

# %% [markdown] tags=["same-slide"]
# Only the held-out half keeps the level. Cross-validation is valid if we train again after every
# shuffle, but that takes a thousand times as long.

# %% [markdown]
# ### Power
#
# The **power** of a test is its chance of an alarm when something *has* moved. It depends on the
# size of the shift, on the number of rows, and on the classifier.

# %% tags=["hide-input"]
shifts, power = [0, 0.2, 0.4, 0.6], {}
rng = np.random.default_rng(2)
for n in progress([50, 200, 800], "Testing"):
    alarms = np.zeros((100, len(shifts)))
    for trial, i in np.ndindex(alarms.shape):
        source, target = rng.normal(size=(2, n, 5))
        target[:, 0] += shifts[i]
        test = shift_test(source, target, n_permutations=39, random_state=trial)
        alarms[trial, i] = test.p_value <= 0.05
    power[n] = alarms.mean(axis=0)

fig, ax = figure(width=7.5, height=2.7)
for n, style, colour in zip(power, ["^-", "s-", "o-"], [PURPLE, GREEN, BLUE], strict=True):
    ax.plot(shifts, power[n], style, color=colour, label=f"{n} rows a side")
ax.axhline(0.05, color=INK, linestyle="--", linewidth=1, label="level, 5%")
ax.set(xlabel="shift of one feature in five, in standard deviations", ylabel="alarms in 100 trials")
percent(ax.yaxis)
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
show(fig, "Alarms are near 5% with no shift, and rise with the shift, faster with more rows.")

# %% [markdown] tags=["same-slide"]
# With no shift the curves are near the level; 100 trials can be off by four points there. With 50
# rows a side, a shift of 0.4 is usually missed. So silence is no proof that nothing has moved.

# %% [markdown]
# A classifier also needs to be able to express the difference between the samples. The default one
# looks at each feature's mean and spread. Let those stay, and let two features become correlated.

# %%
sources, targets = rng.normal(size=(2, 20, 300, 2))  # 20 trials
targets = targets @ [[1, 0.9], [0, np.sqrt(1 - 0.9**2)]]  # correlation 0.9

for name, classifier in {"default": None, "neighbours": KNeighborsClassifier(25)}.items():
    tests = [shift_test(*pair, classifier) for pair in zip(sources, targets, strict=True)]
    print(f"{name:10}  alarms: {sum(test.p_value <= 0.05 for test in tests)} of 20")

# %% [markdown] tags=["same-slide"]
# The default mostly misses what the neighbours find here. But choose the classifier before you
# look. To try ten and report the smallest $p$ is to test ten times, and we are about to see what
# that does.

# %% [markdown]
# ## A test every day
#
# A monitor repeats the test on each day's inputs. If nothing moves, and the $k$ tests are
# independent, then
#
# $$P(\text{at least one false alarm}) = 1 - (1 - \alpha)^k .$$
#
# At 5% a day, that is 79% in a month of 30 days. The simplest remedy is **Bonferroni's**: test each
# day at $\alpha / k$. The chance of a union is at most the sum of the chances, so
#
# $$P(\text{at least one false alarm}) \le k \cdot \alpha / k = \alpha,$$
#
# even if the tests are dependent. We pay in power. We also need enough shuffles, since $p$ cannot
# fall below $1 / (B + 1)$.

# %% [markdown]
# Our model sees two inputs, and says $R = 1$ if $x_1 > 0$. In the source, $Y = 1$ if $x_1$ plus
# some noise is positive. From day 16, one of three things may begin:
#
# - $x_2$ **drifts** upwards;
# - $x_1$ **narrows** around 0;
# - the **concept** changes: $Y$ comes to depend on $x_2$, while the inputs stay as they were.
#
# **Predict.** Which of the three will set off the alarm? Which will harm the model?
#
# **Try.** First count the alarms when nothing changes. Then go through the presets. On which day
# does each change get its first alarm, under each limit?

# %% tags=["hide-input"]
from course_kit.demos.monitor import MonitorDemo

MonitorDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# With no change there is one false alarm; we expect $30 \cdot 5\% = 1.5$. The stricter limit
# removes it, and notices a real change a little later.
#
# The drift of $x_2$ gives the smallest possible p-value, and costs nothing. The narrowing of $x_1$
# gives the same p-value, and takes the accuracy from 85% to 67%. **Significant does not mean
# harmful.** The p-value says how sure we are that something moved, and not how much it matters.
#
# The change of concept does as much harm, and its p-values are exactly those of no change at all.
# Fifty labels a day show within two weeks what no test of the inputs can.
#
# </details>

# %% [markdown]
# ## Which kind of shift?
#
# A **concept shift** changes $p(y \mid x)$ and leaves $p(x)$ alone. Whatever we compute from
# unlabelled target rows has a distribution that depends on $p_T(x)$ only, and
#
# $$p_T(x) = \textstyle\sum_y p_T(x) \, p_T(y \mid x)$$
#
# holds for *every* choice of $p_T(y \mid x)$. So a test without target labels alarms just as often
# with a concept shift as without. Its power equals its rate of false alarms.
#
# For the same reason, such data cannot confirm a covariate shift: any $p_T(x)$ goes with the old
# $p(y \mid x)$, and with any new one. A **prior shift** is different. It says something about the
# inputs, and so it can be caught out.

# %% [markdown]
# Sort the rows into a few **cells** $c$, such as a low, a middling and a high score. Write $P_y(c)$
# for a cell's share of the source's class $y$, $Q(c)$ for its share of the target, and $\pi$ for
# $p_T(Y = 1)$.
#
# $$
# \begin{aligned}
# Q(c)
#   &= \pi \, p_T(c \mid Y=1) + (1 - \pi) \, p_T(c \mid Y=0) && \text{total probability} \\
#   &= \pi \, P_1(c) + (1 - \pi) \, P_0(c) && \text{prior shift: } p(x \mid y) \text{ stays.}
# \end{aligned}
# $$
#
# Lesson 06 solved this for $\pi$ with two cells, the two decisions. Shares sum to 1, so that was
# one equation in one unknown. With a third cell, an equation is left over to check the answer.

# %% [markdown]
# | share of the rows | low | middling | high |
# |---|---|---|---|
# | source, $Y = 0$ | 0.6 | 0.3 | 0.1 |
# | source, $Y = 1$ | 0.1 | 0.3 | 0.6 |
# | first target | 0.2 | 0.3 | 0.5 |
# | second target | 0.2 | 0.6 | 0.2 |
#
# In both targets the low cell says $0.2 = 0.1 \pi + 0.6 (1 - \pi)$, so $\pi = 0.8$. That predicts
# 0.3 and 0.5 for the other cells. The first target agrees. The second does not, and no other $\pi$
# would help: every mixture of these classes has 0.3 in the middle.

# %% [markdown]
# Measured shares are never exact. A share $P$ of $n$ rows has a variance of at most $P / n$. So we
# compare each cell's squared misfit with the noise of its three shares, and add up:
#
# $$
# \chi^2(\pi) = \sum_c \frac{\big(Q(c) - \pi P_1(c) - (1 - \pi) P_0(c)\big)^2}
#   {Q(c) / m + \pi^2 P_1(c) / n_1 + (1 - \pi)^2 P_0(c) / n_0},
# $$
#
# for $m$ target rows and $n_y$ source rows of class $y$. Take large samples and the true $\pi$.
# Then, with three cells, this sum passes any limit no more often than a sum of two squared standard
# normal variables does. That one passes 6 in 5% of cases, and each further cell adds a square.
#
# The best $\pi$ fits at least as well as the true one. So if even the best fits badly, we reject
# them all. The library enlarges the denominator a little, for cells that are empty by chance.

# %% [markdown]
# We try it in the monitor's world, with `x` for $x_1$. One target has lost most of its rows with
# $Y = 0$, and in the other $x_1$ has narrowed.


# %% tags=["hide-input"]
def world(n, spread=1):
    x = rng.normal(0, spread, n)
    return x, x + rng.normal(0, 0.5, n) > 0


rng = np.random.default_rng(3)
(x, y), (x_new, y_new), (x_narrow, y_narrow) = world(2000), world(2000), world(2000, 0.3)

# %%
from course_lib.shift import prior_shift_test

x_prior = x_new[y_new | (rng.random(2000) < 0.25)]  # selected by Y alone, so that π = 0.8

for name, x_T in {"fewer of Y = 0": x_prior, "x₁ narrows": x_narrow}.items():
    test = prior_shift_test(y, np.digitize(x, [-0.5, 0.5]), np.digitize(x_T, [-0.5, 0.5]))
    print(f"{name:14}  best π {test.prior:.2f}  χ² {test.statistic:5.1f}  p {test.p_value:.1g}")

# %% [markdown] tags=["same-slide"]
# Mind the direction. The second target is no prior shift. The first *may* be one: the same inputs
# with other labels would pass as well.
#
# *A good place for a break.*

# %% [markdown]
# ## How good is the model now?
#
# Say that a model is right on 90% of easy cases and on 60% of hard ones. The source is 80% easy,
# and the target 40%. Source validation reports $0.8 \cdot 90\% + 0.2 \cdot 60\% = 84\%$. With the
# weights $0.4 / 0.8$ and $0.6 / 0.2$, the same rows give
#
# $$0.8 \cdot \tfrac12 \cdot 90\% \; + \; 0.2 \cdot 3 \cdot 60\% = 72\%,$$
#
# which is the target accuracy. This is lesson 07's identity, with "the decision is right" in the
# place of the loss. On held-out source rows, the **importance-weighted accuracy** is
#
# $$\frac{\sum_i w(x_i) \, [R_i = Y_i]}{\sum_i w(x_i)} .$$
#
# It is about as precise as a plain mean of $n_\text{eff}$ rows, so its interval must be wider.

# %% tags=["slide"]
from course_lib.fairness import rate_intervals

decided = x > 0
w = LogisticRatio("quadratic").fit(x, x_narrow).weights(x)
print(f"source validation  {np.mean(decided == y):.1%}")
print(f"weighted           {np.average(decided == y, weights=w):.1%}")
print(f"with target labels {np.mean((x_narrow > 0) == y_narrow):.1%}")

table(rate_intervals(y, decided, None, "accuracy", importance_weight=w), ".1%")

# %% [markdown] tags=["same-slide"]
# The weights found the harm, with no target label. The 95% interval counts the sampling error of
# the source rows. It takes for granted that the shift is a covariate shift, and that the weights
# are right, which needs a large target sample. Under the monitor's concept shift all weights are 1,
# and it would confidently miss.

# %% [markdown]
# ### Ask the model
#
# Weights need overlap. Here is a method that does not. A model's **confidence** is the probability
# that it gives to its own decision. It need not be honest, so we learn what it is worth. Take five
# held-out source rows.
#
# | confidence | 0.55 | 0.65 | 0.75 | 0.85 | 0.95 |
# |---|---|---|---|---|---|
# | decision | wrong | right | wrong | right | right |
#
# The accuracy is $3/5$. Choose the threshold $t$ that this same share of the rows reaches:
# $t = 0.75$. One wrong row reaches it, and one right row does not, so the two slips cancel. On the
# target, count the rows that reach $t$. If their confidences are 0.6, 0.6, 0.7, 0.8 and 0.7, the
# estimate is $1/5$.
#
# This is **thresholded confidence**. It bets that the slips cancel on the target too.

# %% [markdown]
# We need real shifts to judge a bet. Lesson 08's sentences come from four domains. We train on
# 1,000 from one domain, hold out its other 1,000, and estimate the accuracy on another domain.

# %%
from course_lib.shift import confidence_accuracy

movies, tweets = load_sentiment("movies"), load_sentiment("tweets")
model = LogisticRegression(C=5).fit(movies.embeddings[:1000], movies.positive[:1000])
correct = model.predict(movies.embeddings[1000:]) == movies.positive[1000:]
on_source = model.predict_proba(movies.embeddings[1000:]).max(axis=1)
on_target = model.predict_proba(tweets.embeddings).max(axis=1)

t = np.sort(on_source)[np.sum(~correct)]  # as many rows lie below t as there are errors
print(f"source validation    {correct.mean():.0%}")
print(f"by hand              {np.mean(on_target >= t):.0%}")
print(f"confidence_accuracy  {confidence_accuracy(correct, on_source, on_target):.0%}")
print(f"with target labels   {model.score(tweets.embeddings, tweets.positive):.0%}")

# %% [markdown]
# That bet is lost: the model is as sure of tweets as of reviews, and wrong more often. But one pair
# proves nothing. Here are all 12, each with three random splits of the source. We add the
# target's mean confidence, and the weighted accuracy with weights from a domain classifier.

# %% tags=["hide-input"]
domains = {name: load_sentiment(name) for name in TEXT_DOMAINS}
rng, runs = np.random.default_rng(4), []
for S, split in progress([(S, split) for S in domains for split in range(3)], "Estimating"):
    E, labels = domains[S].embeddings, domains[S].positive
    train, held = np.split(rng.permutation(2000), 2)
    model = LogisticRegression(C=5).fit(E[train], labels[train])
    correct = model.predict(E[held]) == labels[held]
    on_source = model.predict_proba(E[held]).max(axis=1)
    for T in [name for name in domains if name != S]:
        E_T = domains[T].embeddings
        on_target = model.predict_proba(E_T).max(axis=1)
        which = LogisticRegression(C=5).fit(np.r_[E[train], E_T[train]], np.repeat([0, 1], 1000))
        odds = np.exp(which.decision_function(E[held]))
        runs.append(
            {
                "pair": f"{S} → {T}",
                "split": split,
                "true": model.score(E_T, domains[T].positive),
                "effective": effective_sample_size(odds),
                "source validation": correct.mean(),
                "weighted": np.average(correct, weights=odds),
                "mean confidence": on_target.mean(),
                "thresholded confidence": confidence_accuracy(correct, on_source, on_target),
            }
        )
runs = pd.DataFrame(runs)
methods = runs.columns[4:]
off_by = 100 * runs[methods].sub(runs.true, axis=0).abs()

fig, axes = figure(4, height=2.7, sharex=True, sharey=True)
for ax, method in zip(axes, methods, strict=True):
    ax.axline((0.7, 0.7), slope=1, color=GREY, linewidth=1)
    ax.plot(runs.true, runs[method], "o", color=BLUE, alpha=0.5, markersize=4)
    ax.set(title=method, xlabel="true target accuracy")
    percent(ax.xaxis, ax.yaxis)
axes[0].set_ylabel("estimate")
show(fig, "Source validation is mostly too high, weighting scatters, and confidence comes closest.")

# %% tags=["hide-input"]
by_split = off_by.groupby(runs.split).mean()
summary = {"mean": off_by.mean(), "best split": by_split.min(), "worst split": by_split.max()}
table(pd.DataFrame(summary | {"worst case": off_by.max()}).rename_axis("points off"), ".1f")
print(f"median effective size of the weights: {runs.effective.median():.0f} of 1000")

# %% [markdown] tags=["same-slide"]
# Source validation is too hopeful for most pairs. Thresholded confidence removes about a third of
# its error, and the plain mean confidence does about as well here. Both are still mostly too high,
# and neither has a guarantee: a model can be sure and wrong. Every method has a case that is about
# twenty points off.
#
# The weights, which have the theory on their side, gain nothing. One domain's sentences are seldom
# mistaken for another's, so a thousand rows typically shrink to about twenty.

# %% [markdown]
# ## Choosing a model without target labels
#
# Return to the easy and hard cases, and add a second model, which is right on 80% of both. The
# source prefers the first, by 84% to 80%. The target prefers the second, by 80% to 72%. So
# cross-validation on the source can choose wrongly however many rows it has.
#
# **Importance-weighted cross-validation** weights each held-out loss. Let $f_{-i}$ be the model
# fitted without row $i$'s fold. It is independent of that row, so under covariate shift
#
# $$
# \begin{aligned}
# \mathbb{E} \big[ w(x_i) \, \ell(y_i, f_{-i}(x_i)) \big]
#   &= \mathbb{E} \big[ \, \mathbb{E}_S [ w(x) \, \ell(y, f_{-i}(x)) ] \, \big]
#      && \text{hold } f_{-i} \text{ fixed; row } i \text{ is a fresh draw} \\
#   &= \mathbb{E} \big[ \mathcal{R}_T(f_{-i}) \big] && \text{lesson 07.}
# \end{aligned}
# $$
#
# That is the target risk of a model trained on slightly fewer rows. We divide the sum by
# $\sum_i w_i$, as before, and choose the model with the least.

# %% [markdown]
# Take lesson 07's crop, whose yield rises with the temperature and then falls. The candidates are a
# constant and a line. The source is $\mathcal N(0, 1)$, and the target a hot region,
# $\mathcal N(2, 0.5^2)$.


# %% tags=["hide-input"]
def fields(n, mean=0, spread=1):
    x = rng.normal(mean, spread, n)
    return x[:, None], x - x**2 / 2 + rng.normal(0, 0.3, n)


rng = np.random.default_rng(5)
(X, y), (X_hot, y_hot) = fields(300), fields(5000, 2, 0.5)

# %%
from sklearn.model_selection import KFold, cross_val_predict

from course_lib.shift import weighted_cv_risk

w = norm.pdf(X[:, 0], 2, 0.5) / norm.pdf(X[:, 0])

risks, folds = {}, KFold(5)
for name, model in {"constant": DummyRegressor(), "line": LinearRegression()}.items():
    losses = (cross_val_predict(model, X, y, cv=folds) - y) ** 2
    true = np.mean((model.fit(X, y).predict(X_hot) - y_hot) ** 2)
    library = weighted_cv_risk(model, X, y, w, cv=folds)
    risks[name] = losses.mean(), w @ losses / w.sum(), library, true

# %% tags=["hide-input"]
columns = ["plain", "weighted, by hand", "weighted_cv_risk", "with target labels"]
table(pd.DataFrame(risks, index=columns).T.rename_axis("squared error"), ".1f")

# %% [markdown]
# Plain cross-validation takes the line, which climbs on where the crop fails. The weights take the
# constant, and are right.
#
# Now let the target also differ in humidity, which neither the crop nor the models care about. The
# true $w$ gains a factor that is pure noise. We repeat the choice 300 times, for the hot region and
# for a warm one, $\mathcal N(1.25, 0.5^2)$, where the line is still a little better.

# %% tags=["hide-input"]
humidity_shifts = np.arange(5)
regions = {"Hot: the constant wins": 2, "Warm: the line wins": 1.25}
fold = np.arange(300) % 5
chosen_well = {title: [] for title in regions}
for _ in range(300):
    (X, y), humidity = fields(300), rng.normal(size=300)
    x, losses = X[:, 0], np.empty((2, 300))
    for degree, k in np.ndindex(2, 5):
        fitted = np.polyfit(x[fold != k], y[fold != k], degree)
        losses[degree, fold == k] = (np.polyval(fitted, x[fold == k]) - y[fold == k]) ** 2
    for title, mean in regions.items():
        w = np.exp(x**2 / 2 - 2 * (x - mean) ** 2 + np.outer(humidity_shifts, humidity))
        choices = (np.vstack([np.ones(300), w]) @ losses.T).argmin(axis=1)  # plain comes first
        chosen_well[title].append(choices == (0 if mean == 2 else 1))

fig, axes = figure(2, height=2.6, sharey=True)
for ax, title in zip(axes, regions, strict=True):
    plain, *weighted = np.mean(chosen_well[title], axis=0)
    ax.plot(humidity_shifts, [plain] * 5, "o--", color=BLUE, label="plain")
    ax.plot(humidity_shifts, weighted, "s-", color=GREEN, label="true weights")
    ax.set(title=title, xlabel="shift in humidity, in standard deviations", xticks=humidity_shifts)
axes[0].set_ylabel("better model chosen")
percent(axes[0].yaxis)
axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
show(fig, "Weighted choices get worse as humidity shifts. Plain ones are all wrong, or all right.")

# %% [markdown] tags=["same-slide"]
# As the humidity shifts, one or two rows come to cast the whole vote. On the right, the true
# weights spoil up to one choice in four, where plain cross-validation is right every time. Look at
# the effective size before you trust a weighted choice, and leave out of $w$ what cannot affect the
# loss.

# %% [markdown]
# ## A shift of your own
#
# You need two DataFrames: a source with a yes-or-no outcome, and a target with the same features.
# Text columns and blanks are welcome; source rows with no outcome are left out. To use yours,
# change the next cell only, as in `source = read_table("last_year.csv")`. Leave out of `features`
# whatever only dates or numbers the rows: it gives the domain away.
#
# As a stand-in we take two parts of Adult, and drop most of the unmarried people from the second.

# %%
people = load_adult().sample(10_000, random_state=0)
source, target = people[:4000], people[4000:].drop(columns="high_income")
target = target[target.marital_status.str.startswith("Married") | (np.arange(6000) % 5 == 0)]

features = ["age", "education_num", "hours_per_week", "occupation", "marital_status"]
outcome, positive = "high_income", 1  # a column, and its value that means Y = 1, such as "yes"

# %% [markdown]
# First see that each column was read as you meant it.

# %% tags=["hide-input"]
read = {"source": describe_columns(source, features), "target": describe_columns(target, features)}
table(pd.concat(read))

# %% [markdown]
# `diagnose_shift` fits a logistic regression to half of the source, and takes the steps of this
# lesson. To judge a pipeline of your own, pass it as `model`.

# %%
from course_lib.own_shift import diagnose_shift

diagnosis = diagnose_shift(source, target, outcome, positive, features)
print(diagnosis)

# %% [markdown]
# The first table says where to look: for each column, the largest difference between the two tables
# in the share of rows below some value, or in some set of categories. The second gives the target
# accuracy with a 95% interval, once for each assumption. Ignore a row whose assumption was
# rejected above. An estimate is "undefined" if the tables overlap too little for weights.

# %% tags=["hide-input"]
table(diagnosis.moved.head(5).to_frame().T, ".0%")
table(diagnosis.accuracy, ".0%")

# %% [markdown] tags=["same-slide"]
# We made the stand-in by selecting on an input, so we know that "covariate shift" is the row to
# read. With your own tables, only knowledge of how they were collected can tell you that.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. With a million rows a side, the test gives $p = 0.001$ and an AUC of 0.505.
# Should you retrain?</summary>
#
# Not on this evidence. Something has moved, but the classifier can hardly tell the samples apart.
# Estimate what the shift does to the accuracy.
#
# </details>
#
# <details><summary>2. You test daily for a year at the level $0.05 / 365$, with 999 shuffles, and
# never get an alarm. What have you learned?</summary>
#
# Nothing. The limit is 0.00014, and $p$ cannot fall below 0.001. You need at least 7,299 shuffles.
#
# </details>
#
# <details><summary>3. The weighted accuracy and the thresholded confidence both say 84%. Does their
# agreement rule out a concept shift?</summary>
#
# No. Both are computed from the target's inputs, so both would say 84% whatever its labels are.
#
# </details>

# %% [markdown]
# ## Recap
#
# - To test for a shift, train a classifier on one half, and **shuffle the labels** of the other.
#   The level holds for any classifier. The power depends on it.
# - An alarm need not mean harm, and daily tests need a stricter limit.
# - A prior shift can be rejected without target labels. A **concept shift** cannot be seen without
#   them.
# - Under covariate shift, weights estimate the target accuracy and choose a model, as long as their
#   effective size lasts. **Thresholded confidence** needs no overlap, and promises nothing.
# - A small random sample of target labels answers what none of these can.

# %% [markdown]
# ## Sources and further reading
#
# This lesson is in neither Lampert's lecture nor Kouw and Loog's paper. The classifier test follows
# Lopez-Paz and Oquab, *Revisiting Classifier Two-Sample Tests* (2017), and Kim and others, below.
# The test of a prior shift extends lesson 06's confusion matrix; its form, the experiments and the
# diagnosis are ours.
#
# **The code** is in `course_lib/shift/two_sample.py`, `course_lib/shift/mixture.py`,
# `course_lib/shift/confidence.py`, `course_lib/shift/selection.py` and `course_lib/own_shift.py`.
# Run `shift_test??` in a cell to read the test.

# %% [markdown]
# - Kim, Ramdas, Singh and Wasserman, *Classification Accuracy as a Proxy for Two-Sample Testing*
#   (2021). Proves that the power tends to 1 for any classifier that stays better than chance.
# - Rabanser, Günnemann and Lipton, *Failing Loudly: An Empirical Study of Methods for Detecting
#   Dataset Shift* (2019). In its trials, testing a trained model's outputs works best.
# - Podkopaev and Ramdas, *Tracking the Risk of a Deployed Model and Detecting Harmful Distribution
#   Shifts* (2022). A monitor with labels, which watches the risk and may be consulted at any time.
# - Garg, Balakrishnan, Lipton, Neyshabur and Sedghi, *Leveraging Unlabeled Data to Predict
#   Out-of-Distribution Performance* (2022). The source of thresholded confidence. It beats earlier
#   estimates there by more than it does here.
# - Sugiyama, Krauledat and Müller, *Covariate Shift Adaptation by Importance Weighted Cross
#   Validation* (2007). Shows that the weighted estimate of the target risk is almost unbiased.
#
# **Practise:** [sheet 12](../exercises/12_detecting_shift.ipynb).
# **Next:** [13 · Shortcuts and worst groups](13_shortcuts_and_worst_groups.ipynb).
