# %% [markdown]
# # 03 · Enforcing independence
#
# The dean has heard the objections to independence, and wants it all the same: from next year,
# Blue and Orange applicants are to be accepted at the same rate. **What should the admissions
# office change: the files, the training, or the decisions?** And what will it cost?
#
# By the end you can
#
# - centre features per group, and say what that does not hide;
# - add a fairness penalty to a loss, and read the trade-off that it traces;
# - set a threshold per group, so that rates are equal and the places are filled;
# - map one group's scores onto another's, and say what ties do to the result.
#
# *About 65 minutes.*

# %% [markdown]
# ## Three places to intervene
#
# A model turns features into a score, and a threshold turns the score into a decision. We can step
# in before the training, during it, or after it.
#
# | | Changes | Strength | Weakness |
# |:--|:--|:--|:--|
# | **Pre-processing** | the features | suits any later learner | discards information |
# | **Training time** | the objective | the most flexible | needs control of the training |
# | **Post-processing** | the scores or thresholds | suits a black box | can cost accuracy |
#
# The first two need features worth learning from, so we try them on the Adult data. For the third
# we return to the admissions office. At the end all three meet in one figure.

# %% [markdown]
# We start where lesson 01 stopped, with the model that does not see `sex`. Every rule is fitted on
# the training rows and judged on the test rows. Here the gap has a sign, men's acceptance rate
# minus women's, so that we notice if a method overshoots.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from course_lib.datasets import adult_features, load_adult, load_compas, simulate_applicants
from course_lib.fairness import (
    FairLogisticRegression,
    GroupCentring,
    GroupThresholds,
    QuantileMatcher,
    RateThresholds,
    group_rates,
    independence_gap,
)
from course_lib.plots import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, figure, percent, show, table

# %%
adult = load_adult()
train, test = adult[adult.split == "train"], adult[adult.split == "test"]
X, X_test = (adult_features(rows).drop(columns="sex") for rows in (train, test))
unaware = LogisticRegression(solver="newton-cholesky").fit(X, train.high_income)


# %% tags=["hide-input"]
def men_minus_women(values):
    """Return the difference between the two groups' means, on the test rows."""
    return values[test.sex == "Male"].mean() - values[test.sex == "Female"].mean()


def audit(r):
    """Return the accuracy and the signed gap of decisions, or of chances of acceptance."""
    return {"accuracy": np.where(test.high_income, r, 1 - r).mean(), "gap": men_minus_women(r)}


results = {"reject everyone": audit(np.zeros(len(test))), "unaware": audit(unaware.predict(X_test))}
table(pd.DataFrame(results).T, ".1%")

# %% [markdown] tags=["same-slide"]
# Rejecting everyone satisfies independence, and is right 76% of the time. All that the model adds
# is about nine points. Measure each loss of accuracy against those nine, not against 100.

# %% [markdown]
# ## Pre-processing: centre each group
#
# If the features were independent of $A$, so would be every function of them. Any learner could
# then be trusted with them. A cheap step in that direction is to subtract each group's mean:
#
# $$\tilde{x} = x - \mu_a, \qquad \mu_a = \mathbb{E}[X \mid A=a].$$
#
# Afterwards every linear score has the same mean in every group:
#
# $$
# \begin{aligned}
# \mathbb{E}[\langle \theta, \tilde{X} \rangle \mid A=a]
#   &= \langle \theta, \, \mathbb{E}[X - \mu_a \mid A=a] \rangle && \text{linearity} \\
#   &= \langle \theta, \, \mu_a - \mu_a \rangle = 0 && \text{definition of } \mu_a .
# \end{aligned}
# $$

# %% [markdown]
# The means are learned from the training rows, like any other parameter. To centre a new person's
# features we must know their group.

# %%
means = X.groupby(train.sex, observed=True).mean()
centred = X.to_numpy() - means.loc[train.sex].to_numpy()  # each row minus its own group's mean
centred_test = GroupCentring().fit(X, train.sex).transform(X_test, test.sex)  # the library's way

model = LogisticRegression(solver="newton-cholesky").fit(centred, train.high_income)

# %% tags=["hide-input"]
results["centring"] = audit(model.predict(centred_test))
table(pd.DataFrame(results).T, ".1%")
spread = pd.Series(model.decision_function(centred_test)).groupby(test.sex.to_numpy()).std()
print(f"standard deviation of the log-odds: men {spread.Male:.1f}, women {spread.Female:.1f}")

# %% [markdown] tags=["same-slide"]
# The gap has halved, but not closed. The log-odds now have equal *means*, but we accept only the
# upper *tail*. Men's are more spread out, so more of them reach it.

# %% [markdown]
# Is sex at least hidden now? Let two detectives try to read it from the features: a linear model,
# and a decision tree that may ask three questions.

# %%
detectives = {
    "linear model": LogisticRegression(solver="newton-cholesky"),
    "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
}
for name, detective in detectives.items():
    for stage, seen, new in [("original", X, X_test), ("centred", centred, centred_test)]:
        guess = detective.fit(seen, train.sex).predict_proba(new)[:, 1]
        auc = roc_auc_score(test.sex, guess.round(8))  # rounding errors are no evidence
        print(f"{name:12}  {stage:8}  AUC for sex {auc:.2f}")

# %% [markdown]
# The linear model is reduced to guessing. But the tree has become *perfect*. Centring has made sex
# easier to find! One column shows why.

# %% tags=["hide-input"]
husband = centred[:, X.columns.get_loc("relationship=Husband")]
table(pd.crosstab(train.sex, husband.round(2) + 0, colnames=["centred value"]))  # + 0 clears −0.0

# %% [markdown] tags=["same-slide"]
# The column was 0 or 1. We subtracted 0.61 for men and almost nothing for women, so now each group
# has values of its own. Equal means are far from equal distributions, and only the second would
# make the features safe for any learner. Making whole distributions alike is the problem of
# lesson 09.

# %% [markdown]
# ## Training time: a penalty
#
# If we control the training, we can ask for what we want. Let $f_\theta(x)$ be the model's output,
# and $m_a$ its mean over the training rows $D_a$ of group $a$. Add the squared differences to the
# usual loss $\ell$ and regulariser $\Omega$:
#
# $$
# \min_\theta \; \frac1n \sum_{i=1}^n \ell\big(y_i, f_\theta(x_i)\big) + \Omega(\theta)
#   + \lambda F(\theta),
# $$
#
# $$
# F(\theta) = \sum_{a,\,b} (m_a - m_b)^2, \qquad
# m_a = \frac{1}{|D_a|} \sum_{i \in D_a} f_\theta(x_i).
# $$
#
# The weight $\lambda \ge 0$ is the price of unfairness. Groups appear only in the objective, so the
# finished model decides **without knowing $A$**.

# %% [markdown]
# What should $f_\theta$ be? With the 0/1 *decision*, $m_a$ is the acceptance rate, and $F = 0$ is
# exactly independence. But a step has gradient 0 almost everywhere, and gives an optimiser nothing
# to follow. So we take the *confidence*, $f_\theta(x) = \sigma(\langle \theta, x \rangle)$, where
# $\sigma$ is the logistic function:
#
# $$
# \begin{aligned}
# \nabla F
#   &= \sum_{a,\,b} 2\,(m_a - m_b)\,(\nabla m_a - \nabla m_b) && \text{chain rule} \\
#   &= 4 \sum_{a,\,b} (m_a - m_b)\, \nabla m_a && \text{swap } a, b \text{ in the second half} \\
# \nabla m_a
#   &= \frac{1}{|D_a|} \sum_{i \in D_a} f_\theta(x_i)\,\big(1 - f_\theta(x_i)\big)\, x_i
#   && \sigma' = \sigma\,(1 - \sigma).
# \end{aligned}
# $$
#
# A small step against this gradient brings the groups' means closer. It need not lift the group
# that is behind: the groups share $\theta$, and both means may fall. The factor $f(1 - f)$ gives
# the most say to people near the threshold.

# %% [markdown]
# With two groups, the sum has the terms $(a, b)$ and $(b, a)$, so $F = 2\,(m_a - m_b)^2$.
# `FairLogisticRegression` minimises the whole objective; its `fairness` is our $\lambda$. With
# $\lambda = 0$ it should be the model that we already have.

# %%
for lam in [0, 1]:
    model = FairLogisticRegression(fairness=lam).fit(X, train.high_income, train.sex)
    m = pd.Series(model.predict_proba(X)[:, 1], X.index).groupby(train.sex, observed=True).mean()
    F = sum((m_a - m_b) ** 2 for m_a in m for m_b in m)
    same = np.mean(model.predict(X_test) == unaware.predict(X_test))
    print(f"λ = {lam}:  F = {F:.3f}, same decision as the unaware model {same:.0%}")

# %% [markdown]
# Now raise $\lambda$ further, and watch two gaps: that of the decisions, which we care about, and
# that of the mean confidences, which we penalise.

# %% tags=["hide-input"]
rows = {}
for lam in [0, 0.1, 0.3, 1, 3, 10, 100]:
    model = FairLogisticRegression(fairness=lam).fit(X, train.high_income, train.sex)
    confidence = model.predict_proba(X_test)[:, 1]
    rows[f"{lam:g}"] = audit(confidence >= 0.5) | {"confidence gap": men_minus_women(confidence)}
penalty = pd.DataFrame(rows).T.rename_axis("λ")
table(penalty, ".1%")

# %% [markdown]
# The penalty does what it was told: the confidence gap goes to 0. But the gap of the decisions
# passes *through* 0, between $\lambda = 3$ and $\lambda = 10$, and ends nearly three points in
# favour of women. **Equal mean scores are not equal acceptance rates.** The scores 0.4 and 0.4 have
# the same mean as 0.2 and 0.6, yet a threshold of 0.5 accepts none of one pair and half of the
# other.

# %% [markdown]
# So a larger $\lambda$ is not always fairer. Choose it by the gap of the decisions, on validation
# rows; we are using the test rows only to show the whole curve. Or penalise something closer to the
# decisions: $\sigma(k \langle \theta, x \rangle)$ tends to the step as $k$ grows, at the price of a
# harder optimisation. The library calls $k$ `sharpness`.

# %%
rows = {}
for k in [1, 10]:
    model = FairLogisticRegression(fairness=10, sharpness=k).fit(X, train.high_income, train.sex)
    rows[f"λ = 10, k = {k}"] = audit(model.predict(X_test))

# %% tags=["hide-input"]
table(pd.DataFrame(rows).T, ".1%")

# %% [markdown] tags=["same-slide"]
# Here the sharper penalty closes the gap, at the same accuracy.
#
# *A good place for a break.*

# %% [markdown]
# ## Post-processing: a threshold for each group
#
# Back in the admissions office, the score comes from human readers. It cannot be retrained. But the
# office can still choose where to draw the line, and it can draw two. The school has as many places
# as the old threshold of 0.5 used to fill.
#
# **Predict.** You lower Orange's threshold until the two rates agree. What goes wrong? And when you
# have put that right, which threshold has moved further from 0.5?
#
# **Try.** Make the two rates equal, and the offers as many as the places. Then go through the four
# presets in order.

# %% tags=["hide-input"]
from course_kit.demos.four_steps import FourStepsDemo

FourStepsDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# 1. Orange's scores tend to be lower than Blue's.
# 2. So one threshold accepts 48% of Blue and 34% of Orange, and violates independence.
# 3. Lowering Orange's threshold restores it, but makes over 200 more offers than there are places.
# 4. Moving both keeps the overall rate. Each offer that Orange gains, Blue loses. The same number
#    of offers is a larger share of the smaller group, so here Orange's threshold moves further.
#
# </details>

# %% [markdown]
# ### Thresholds are quantiles
#
# No search is needed. If every group has the rate $r$, the overall rate is $r$ too. Let $F_a$ be
# the distribution function of group $a$'s scores (not the penalty $F$). Its threshold $t_a$ must
# leave the share $r$ above it, so it is a quantile:
#
# $$1 - F_a(t_a) = r, \qquad\text{that is,}\qquad t_a = F_a^{-1}(1 - r).$$

# %%
applicants = simulate_applicants(4000)
score, y, group = applicants.score, applicants.qualified, applicants.group
places = float(np.mean(score >= 0.5))
quantiles = score.groupby(group).quantile(1 - places)

# %% tags=["hide-input"]
table(quantiles.rename("threshold"))

# %% [markdown]
# A share of a group is rarely a whole number of people. `RateThresholds` makes it exact by giving
# whoever stands on the line a *probability* of acceptance.

# %%
print(RateThresholds(places).fit(score, group))

# %% [markdown]
# If the number of places is free, then $r$ is the only thing left to choose. Try each value and
# keep the most accurate. `GroupThresholds` does this search exactly.

# %%
rank = score.groupby(group).rank(pct=True)  # F_a(score), in each applicant's own group
accuracy = pd.Series({r: np.mean((rank > 1 - r) == y) for r in np.linspace(0, 1, 101)})
chance = GroupThresholds("independence").fit(score, y, group).acceptance_probability(score, group)

# %% tags=["hide-input"]
print(f"our search       rate {accuracy.idxmax():.0%}, accuracy {accuracy.max():.0%}")
print(f"GroupThresholds  rate {chance.mean():.0%}, accuracy {1 - abs(chance - y).mean():.0%}")

# %% [markdown] tags=["same-slide"]
# Either way, **$A$ is needed when deciding**. Two applicants with the score 0.5 get different
# answers because of their groups. That is the opposite of unawareness, and in some places and
# fields it is against the law: see [lesson 15](15_causes_individuals_and_law.ipynb) before you use
# it on real people.

# %% [markdown]
# ## Post-processing: transform the scores
#
# Suppose the office only scores, and each department picks its own threshold later. Can we repair
# the *scores*, so that every threshold is fair? Give each applicant of group $b$ the score that has
# the same rank in a reference group $a$:
#
# $$\varphi_{b \to a} = F_a^{-1} \circ F_b .$$
#
# Let $V$ be the score, with continuous and increasing distribution functions. For any threshold
# $t$,
#
# $$
# \begin{aligned}
# P\big(\varphi_{b \to a}(V) \le t \mid A=b\big)
#   &= P\big(F_b(V) \le F_a(t) \mid A=b\big) && \text{apply } F_a \text{ to both sides} \\
#   &= F_a(t) && F_b(V) \text{ is uniform on } [0, 1] \\
#   &= P(V \le t \mid A=a) && \text{definition of } F_a .
# \end{aligned}
# $$
#
# The middle step says that ranks are spread evenly: 30% of a group have a rank of at most 0.3.

# %% [markdown]
# In code it takes two lines: up to your own group's curve, then across to the other and down.

# %%
blue, orange = score[group == "Blue"], score[group == "Orange"]
level = np.mean(orange <= 0.4)  # F_b
mapped = np.quantile(blue, level)  # the inverse of F_a

# %% tags=["hide-input"]
fig, ax = figure(width=7)
ax.ecdf(blue, color=BLUE, label="Blue, $F_a$")
ax.ecdf(orange, color=ORANGE, linestyle="--", label="Orange, $F_b$")
ax.plot([0.4, 0.4, mapped, mapped], [0, level, level, 0], color=INK, marker="v", markevery=[3])
ax.set(xlabel="score", ylabel="share with at most this score", title=f"0.40 becomes {mapped:.2f}")
ax.legend(loc="lower right")
show(fig, "A path rises from the score 0.4 to Orange's curve, crosses to Blue's, and falls to 0.5.")

# %% [markdown]
# `QuantileMatcher` does this for everyone. Neither step ever decreases, so the order within a
# group is kept: unlike the lazy committee of lesson 02, we still take each group's best.
#
# **Predict.** After matching, how large is the gap at the worst threshold? Will it be the same for
# COMPAS, whose score has only ten values, and where $R = 1$ means "higher risk"?
#
# **Try.** Raise the matching from 0 to 100%, then hunt for an unfair threshold. Do the same on the
# COMPAS deciles.

# %% tags=["hide-input"]
from course_kit.demos.quantile_matching import QuantileDemo

QuantileDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# For the applicants the difference vanishes at every threshold at once. For COMPAS it becomes a saw
# blade. Our proof needed $F_b(V)$ to be uniform, and with **ties** it is not: people who share a
# score get the same new score, and pass any threshold together.
#
# The tallest tooth is 17 points. The lowest decile holds 27.8% of the Caucasian defendants and
# 10.8% of the African-American ones, and the threshold 2 leaves out just these two blocks.
#
# </details>

# %% [markdown]
# ### How much do ties force?
#
# A threshold takes whole deciles, so each group has only nine rates between nobody and everybody.
# None of one group's nine is exactly one of the other's. So ties force *some* gap.
#
# Its size depends on where a map puts each block. `QuantileMatcher` ranks a block at its middle,
# and interpolates. Our formula, read literally with step functions, ranks it at its top. Take the
# Caucasian decile 1. Its top has the rank 27.8%, which the African-American distribution function
# first reaches in decile 3. So the whole block becomes a 3, and the threshold 3 then rates every
# Caucasian defendant higher risk, against 78.6% of the others. Task 3.5 builds this map.


# %% tags=["slide", "hide-input"]
def step_map(own, reference):
    """Return F_a⁻¹(F_b(s)) for each score s in `own`."""
    levels = pd.Series(own).rank(method="max", pct=True)
    return np.quantile(reference, levels, method="inverted_cdf")


compas = load_compas().query("race in ['African-American', 'Caucasian']")
decile, race = compas.decile_score.to_numpy(), compas.race.to_numpy(dtype=str)
shuffled = decile + np.random.default_rng(0).random(len(decile))  # a lottery within each decile

worst = {}
for a in ["Caucasian", "African-American"]:
    is_reference, stepped = race == a, decile.copy()
    stepped[~is_reference] = step_map(decile[~is_reference], decile[is_reference])
    maps = {
        "step functions": stepped,
        "QuantileMatcher": QuantileMatcher(a).fit(decile, race).transform(decile, race),
        "ties broken by lot": QuantileMatcher(a).fit(shuffled, race).transform(shuffled, race),
    }
    worst[f"onto {a}"] = {
        name: max(independence_gap(new >= t, is_reference) for t in np.arange(10, 110) / 10)
        for name, new in maps.items()
    }
table(pd.DataFrame(worst).rename_axis("gap at the worst threshold"), ".1%")

# %% [markdown] tags=["same-slide"]
# The same ties leave under 7 points, 17 or 21, depending on the map and on the reference group.
# With coarse scores, measure the gap that is left. A lottery within each decile removes it, but
# then people with the same score are treated differently.

# %% [markdown]
# ## The three methods compared
#
# Post-processing has yet to meet Adult. We treat the unaware model as a black box, and fit the
# thresholds to its scores on the training rows.

# %%
scores, scores_test = (unaware.predict_proba(rows)[:, 1] for rows in (X, X_test))
thresholds = GroupThresholds("independence").fit(scores, train.high_income, train.sex)
chance = thresholds.acceptance_probability(scores_test, test.sex)

# %% tags=["hide-input"]
results |= {"penalty, λ = 3": penalty.loc["3", ["accuracy", "gap"]], "thresholds": audit(chance)}
compared = pd.DataFrame(results).T
table(compared, ".1%")

# %% tags=["slide", "hide-input"]
fig, ax = figure(height=3.3)
ax.axvline(0, color=GREY, linewidth=1)
ax.plot(penalty.gap, penalty.accuracy, "o-", color=GREY, label="penalty, labelled with λ")
for lam, point in penalty.iterrows():
    ax.text(point.gap + 0.002, point.accuracy - 0.001, lam, va="top")
styles = {"unaware": ("s", INK), "centring": ("D", GREEN), "thresholds": ("^", PURPLE)}
for name, (marker, colour) in styles.items():
    ax.plot(compared.gap[name], compared.accuracy[name], marker, color=colour, ms=10, label=name)
ax.set(xlabel="acceptance rate, men minus women", ylabel="test accuracy", ylim=(0.815, 0.86))
ax.set(xticks=[0, 0.05, 0.1, 0.15], yticks=[0.82, 0.83, 0.84, 0.85, 0.86])
percent(ax.xaxis, ax.yaxis)
ax.legend(loc="lower right")
show(fig, "Accuracy falls from 85% to 83% as the gap closes. All methods lie close to one curve.")

# %% [markdown]
# Here the methods lie close to one curve. Closing the gap costs about two points of accuracy, a
# quarter of what the model had gained over rejecting everyone. Centring stops halfway and pays
# less than half. Differences of a few tenths of a point are too small to rank the methods by.
#
# So the choice rests on other things: whether you can retrain, and whether you may use $A$ when
# deciding. And before you celebrate, look at *who* is now accepted.

# %% tags=["hide-input"]
rules = {"unaware": unaware.predict(X_test), "thresholds": chance}
found = {name: group_rates(test.high_income, r, test.sex).tpr for name, r in rules.items()}
table(pd.DataFrame(found).rename_axis("accepted, if high income"), ".0%")

# %% [markdown] tags=["same-slide"]
# Among people with a high income, women are now accepted far more often than men. We closed one gap
# and opened another. That one is the subject of lesson 04.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. Which of our methods need to know a person's group when deciding?</summary>
#
# All but the penalty. Centring needs it to pick $\mu_a$, thresholds to pick $t_a$, and matching to
# pick $F_b$. The penalised model does without: it leans on proxies instead, or gives up the
# features in which the groups differ.
#
# </details>
#
# <details><summary>2. Two groups' scores are normal with the same mean and different variances.
# Which common threshold satisfies independence?</summary>
#
# Only the mean itself, which accepts half of each. Any higher threshold favours the group with the
# larger variance, and any lower one the other group. This is why centring was not enough.
#
# </details>
#
# <details><summary>3. We match Orange's scores to Blue's and accept at 0.5. Which of the four steps
# is that?</summary>
#
# Step 3. Blue's scores have not moved, so both groups get Blue's old rate, and there are too many
# offers. A common threshold $t$ after matching is the threshold $F_b^{-1}(F_a(t))$ before it.
#
# </details>

# %% [markdown]
# ## Recap
#
# - **Centring** equalises the means of the features. On Adult it halves the gap, and hides $A$ from
#   a linear model but not from a tree.
# - The **penalty** $\lambda F$ trades accuracy for equal mean scores, which are not equal
#   acceptance rates. Of our methods, it alone needs no $A$ when deciding.
# - The **thresholds** $t_a = F_a^{-1}(1 - r)$ give independence at any overall rate $r$.
# - **Quantile matching**, $F_a^{-1} \circ F_b$, makes every common threshold fair. Ties leave a
#   gap, whose size depends on how the map treats them.

# %% [markdown]
# ## Sources and further reading
#
# The three kinds of method, the four steps and the transformation of scores follow lecture 6 of
# Christoph Lampert's *Statistical Machine Learning* (IST Austria, 2020/21). The experiments on
# Adult and COMPAS are ours.
#
# **The code** is in `course_lib/fairness/centring.py`, `course_lib/fairness/penalty.py`,
# `course_lib/fairness/thresholds.py` and `course_lib/fairness/quantiles.py`. Run
# `QuantileMatcher??` in a cell to read one of them.

# %% [markdown]
# - Feldman, Friedler, Moeller, Scheidegger and Venkatasubramanian, *Certifying and removing
#   disparate impact* (2015). Matches the quantiles of each *feature*, fully or in part, and keeps
#   the ranks within a group.
# - Lipton, McAuley and Chouldechova, *Does mitigating ML's impact disparity require treatment
#   disparity?* (2018). The case against methods like our penalty: they treat groups differently
#   through proxies, and trade accuracy for parity worse than thresholds do.
# - Xian, Yin and Zhao, *Fair and Optimal Classification via Post-Processing* (2023). The most
#   accurate independent rule for any number of groups and classes, found by moving the groups'
#   distributions of scores onto a common one. The optimum needs the true probabilities as scores.
#
# **Practise:** [sheet 03](../exercises/03_enforcing_independence.ipynb).
# **Next:** [04 · Separation](04_separation.ipynb).
