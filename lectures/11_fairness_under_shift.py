# %% [markdown]
# # 11 · Fairness under shift
#
# You have made a rule fair, audited it and handed it over. A year later different people apply.
# Nobody has touched the rule. **Is it still fair?**
#
# Every rate in Part I was an average over a population, and Part II was about populations that
# change. This lesson joins the two, and needs lessons 04 to 07.
#
# By the end you can
#
# - say what a prior shift spares and what a covariate shift spares, and prove it;
# - repair a rule for a new population without any of its labels;
# - audit the repair with intervals, and write down what the audit does and does not show.
#
# *About 55 minutes.*

# %% [markdown]
# ## Three fair rules
#
# We return to Adult, the 1994 US census extract. $Y = 1$ is an income above 50,000 dollars, and
# $A$ is sex as the census recorded it. Imagine a lender who makes an offer ($R = 1$) to those it
# expects to have such an income. Incomes reflect the labour market of that time, not anyone's
# merit.
#
# Each step gets its own people, so that no step is judged on rows it has seen. One part has
# already trained a logistic regression, which gives everyone else a `score`. On the **source** we
# fit thresholds. From the **pool** we will draw an unlabelled sample of the target. The
# **held-out** part, Adult's test split, is for audits only.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from course_lib.capstone import INPUTS, adult_study
from course_lib.fairness import (
    COMPARED_RATES,
    CRITERIA,
    GroupThresholds,
    difference_interval,
    group_rates,
)
from course_lib.plots import GREEN, GREY, INK, RED, figure, percent, show, table
from course_lib.shift import LogisticRatio, effective_sample_size, em_prior

source, pool, held_out = adult_study()
print(f"source {len(source):,}   pool {len(pool):,}   held out {len(held_out):,}")

# %% [markdown]
# The criteria conflict, so we fit one rule for each. An audit then compares the two groups on
# whatever rates that criterion names: the signed difference, women minus men, with its 95%
# interval.


# %%
def fit_rules(weights=None):
    data = source.score, source.high_income, source.sex
    return {name: GroupThresholds(name).fit(*data, sample_weight=weights) for name in CRITERIA}


def audit(rules, people, w=None):
    y, sex, found = people.high_income, people.sex, {}
    for name, rule in rules.items():
        r = rule.acceptance_probability(people.score, sex)
        for rate in COMPARED_RATES[name]:
            interval = difference_interval(y, r, sex, "Female", "Male", rate, importance_weight=w)
            found[f"{name}: {rate}"] = f"{interval:+.1%}"
    return found


# %% tags=["slide", "hide-input"]
rules = fit_rules()
unshifted = audit(rules, held_out)
table(pd.DataFrame({"no shift": unshifted}))

# %% [markdown] tags=["same-slide"]
# On new people from the same population, all the differences are small. Note the widths. The TPR
# is an average over people with a high income, and only about 600 held-out women have one. An
# audit of this size will usually miss a TPR difference of three points.

# %% [markdown]
# ## What survives a prior shift
#
# Write the rule as $r(x, a)$, the probability of accepting input $x$ from group $a$. It stays
# fixed. Let the base rates change from $p_a$ to $p_a + \Delta p_a$, while $p(x \mid y, a)$ stays
# as it is: lesson 06's prior shift, within each group. Then
#
# $$
# \begin{aligned}
# \mathrm{TPR}_a^T &= \sum_x r(x, a)\, p_T(x \mid Y=1, a) && \text{definition} \\
#   &= \sum_x r(x, a)\, p_S(x \mid Y=1, a) && \text{prior shift} \\
#   &= \mathrm{TPR}_a^S && \text{definition.}
# \end{aligned}
# $$
#
# The same holds for the FPR, with $Y = 0$. Rates that were equal stay equal, so **separation and
# equality of opportunity survive any prior shift.**

# %% [markdown]
# The acceptance rate is another matter. As in lesson 04,
#
# $$
# \begin{aligned}
# P_S(R=1 \mid a) &= \mathrm{FPR}_a + p_a\,(\mathrm{TPR}_a - \mathrm{FPR}_a)
#   && \text{total probability} \\
# P_T(R=1 \mid a) &= \mathrm{FPR}_a + (p_a + \Delta p_a)\,(\mathrm{TPR}_a - \mathrm{FPR}_a)
#   && \text{only } p_a \text{ moves} \\
# P_T(R=1 \mid a) - P_S(R=1 \mid a) &= \Delta p_a\,(\mathrm{TPR}_a - \mathrm{FPR}_a)
#   && \text{subtract.}
# \end{aligned}
# $$
#
# So **independence breaks, unless $\Delta p_a (\mathrm{TPR}_a - \mathrm{FPR}_a)$ is the same in
# every group.** The better the rule, the larger $\mathrm{TPR}_a - \mathrm{FPR}_a$, and the more
# faithfully it passes a change in the base rate on to its decisions.

# %% [markdown]
# To test this we need a shift whose kind we know. We make one by **selection**: keep each person
# with a probability $s$, so that $p_T \propto s \cdot p_S$. If $s$ depends only on $y$ and $a$, it
# is constant once they are given, and $p(x \mid y, a)$ cannot change.
#
# Our selection: *drop 80% of the women with a low income*, as if they had stopped applying. (`luck`
# is a uniform random number, drawn once for each person.)


# %%
def prior_shift(people):
    at_risk = (people.sex == "Female") & (people.high_income == 0)
    return people[people.luck >= 0.8 * at_risk]


# %% tags=["hide-input"]
def rates_on(people):
    r = rules["independence"].acceptance_probability(people.score, people.sex)
    return group_rates(people.high_income, r, people.sex)


old, new = rates_on(held_out), rates_on(prior_shift(held_out))
change = (new - old)[["base_rate", "tpr", "fpr", "acceptance"]].add_prefix("Δ ")
change["predicted"] = (new.base_rate - old.base_rate) * (old.tpr - old.fpr)
table(change, "+.1%")

# %% [markdown]
# Those are the rates of the rule that was fitted for independence. Up to the luck of who was
# dropped, the women's TPR and FPR stay, and their acceptance rate rises by what the formula
# predicts. Now audit all three rules.

# %% tags=["hide-input"]
table(pd.DataFrame({"no shift": unshifted, "prior shift": audit(rules, prior_shift(held_out))}))

# %% [markdown] tags=["same-slide"]
# Independence is gone, and the other two stand. (The TPR differences are identical, because this
# selection drops nobody with $Y = 1$. The intervals' ends are simulated, and wobble a little.)

# %% [markdown]
# ## What a covariate shift breaks
#
# Now let $p(x \mid a)$ change while $\eta(x, a) = P(Y=1 \mid x, a)$ stays: lesson 07's covariate
# shift, within each group. With $w(x, a) = p_T(x \mid a) / p_S(x \mid a)$,
#
# $$
# \begin{aligned}
# \mathrm{TPR}_a^T &= \frac{P_T(R=1, Y=1 \mid a)}{P_T(Y=1 \mid a)} && \text{definition} \\
#   &= \frac{\mathbb{E}_T[\, r\, \eta \mid a]}{\mathbb{E}_T[\, \eta \mid a]}
#     && \text{the rule sees only } x \text{ and } a \\
#   &= \frac{\mathbb{E}_S[\, w\, r\, \eta \mid a]}{\mathbb{E}_S[\, w\, \eta \mid a]}
#     && \text{importance weighting.}
# \end{aligned}
# $$
#
# In general nothing cancels. Among people with $Y = 1$ some are easy to recognise and some are
# hard, and $w$ changes the mix. The FPR and the acceptance rate move for the same reason.

# %% [markdown]
# A selection that depends only on $x$ leaves $p(y \mid x, a)$ alone. Our second selection: *drop
# 80% of the unmarried*, as if the lender had begun to advertise to families. It treats women and
# men alike. But far fewer of the women in Adult are married, so it changes their group much more.


# %%
def covariate_shift(people):
    return people[people.luck >= 0.8 * (people.married == 0)]


# %% tags=["hide-input"]
print(", ".join(f"{a}: {p:.0%} married" for a, p in source.groupby("sex").married.mean().items()))
broken = audit(rules, covariate_shift(held_out))
table(pd.DataFrame({"no shift": unshifted, "covariate shift": broken}))

# %% [markdown] tags=["same-slide"]
# All three rules now miss their criterion, by more than sampling error can explain.

# %% [markdown]
# ## What it spares
#
# A score is **calibrated** in a group if, of the people there with the score $c$, the share $c$
# have $Y = 1$. Take the *true* score $\eta$, and a covariate shift:
#
# $$
# \begin{aligned}
# P_T(Y=1 \mid \eta = c, a)
#   &= \mathbb{E}_T[\, P_T(Y=1 \mid x, a) \mid \eta = c, a] && \text{total probability} \\
#   &= \mathbb{E}_T[\, \eta \mid \eta = c, a] && \text{covariate shift} \\
#   &= c && \text{an average of one value.}
# \end{aligned}
# $$
#
# The shift changes the mix of people with the score $c$, but each of them has the same chance. So
# **the true score stays calibrated in every group**, and so it keeps lesson 05's sufficiency.
# A prior shift breaks the calibration: it multiplies everyone's odds in the group by one factor, as
# in lesson 06. If the groups' factors differ, sufficiency goes too. The two shifts spare different
# criteria.

# %% [markdown]
# Nobody knows Adult's true score. So we *make* ours true, by drawing new incomes from it, and then
# apply both selections. Beside that stand the real incomes, for which our score is only a fit.

# %% tags=["hide-input"]
everyone = pd.concat([source, pool, held_out]).query("sex == 'Female'")
drawn = np.random.default_rng(0).random(len(everyone)) < everyone.score
worlds = {"Drawn incomes": everyone.assign(high_income=1 * drawn), "Real incomes": everyone}
shifts = {
    "no shift": (lambda people: people, "o-", INK),
    "covariate": (covariate_shift, "s--", GREEN),
    "prior": (prior_shift, "^:", RED),
}

fig, axes = figure(2, height=3.1)
for ax, (title, women) in zip(axes, worlds.items(), strict=True):
    ax.axline((0, 0), slope=1, color=GREY, linewidth=1)
    for name, (shift, style, colour) in shifts.items():
        kept = shift(women)[["score", "high_income"]]
        bins = kept.groupby(kept.score // 0.2).mean()
        ax.plot(bins.score, bins.high_income, style, color=colour, label=name)
    ax.set(title=title, xlabel="mean score of women in a bin", ylabel="share with Y = 1")
    percent(ax.xaxis, ax.yaxis)
    ax.legend(loc="lower right")
show(fig, "Only the prior shift moves the score's curve far from the diagonal.")

# %% [markdown]
# Under the covariate shift the points stay near the diagonal. Under the prior shift they rise far
# above it. But mind how little was proved.
#
# - It is about the **true** score. A fitted one can be calibrated because it errs upwards for some
#   people and downwards for others, and a new mix then upsets the balance. Ours happens to survive
#   this selection fairly well.
# - It is about a **score**, not a decision. The PPV averages $\eta$ over all who are accepted, and
#   that average moves with the mix. Equal PPV and equal NPV can both break.
#
# | | Prior shift | Covariate shift |
# |:--|:--|:--|
# | Independence | can break | can break |
# | Separation, equal opportunity | **survives** | can break |
# | Calibration of the true score | breaks | **survives** |
#
# *A good place for a break.*

# %% [markdown]
# ## The repair
#
# Our formula for $\mathrm{TPR}_a^T$ under covariate shift is also the remedy. A rate on the target
# is a *weighted* rate on the source, where we have labels. So:
#
# 1. estimate $w$ from an unlabelled target sample, **within each group**, because the criteria
#    condition on $A$ and the groups shift differently;
# 2. multiply by $p_T(a) / p_S(a)$. That factor cancels in each group's rates, but the cost that
#    the thresholds minimise should count each group by its new size;
# 3. fit the thresholds again, with these weights.

# %%
target = covariate_shift(pool).drop(columns="high_income")  # the labels are out of reach
w = np.empty(len(source))
for a in ["Female", "Male"]:
    own, theirs = source.sex == a, target.sex == a
    ratio = LogisticRatio().fit(source.loc[own, INPUTS], target.loc[theirs, INPUTS])
    w[own] = ratio.weights(source.loc[own, INPUTS]) * theirs.mean() / own.mean()
    print(f"{a:6}  {own.sum():6,} rows, worth {round(effective_sample_size(w[own]), -2):,.0f}")

# %% [markdown]
# `INPUTS` are age, years of education, hours of work and being married. The weights cost evidence,
# most of all among the women, whose group moved furthest.
#
# Before we repair anything, the weights can *forecast* the audit from the labelled source. They go
# in as `importance_weight`. A fit can take them as `sample_weight`, but an interval would then
# count them as people, and a row of weight 4 would pass for four times the evidence.

# %%
forecast = audit(rules, source, w)
table(pd.DataFrame({"forecast, without target labels": forecast, "audit": broken}))

# %% [markdown]
# The forecast sees the damage coming. Its intervals take the weights as right, so they are only as
# good as our assumption about the shift. Now refit with the weights, and audit on the target.

# %%
repaired = audit(fit_rules(w), covariate_shift(held_out))
table(pd.DataFrame({"covariate shift": broken, "repaired": repaired}))

# %% [markdown] tags=["same-slide"]
# The large differences have shrunk to a few points, without one target label. They are not zero,
# and these intervals are too wide to show that they are negligible.

# %% [markdown]
# A prior shift needs the weights of lesson 06 instead, $w(y, a) = p_T(y \mid a) / p_S(y \mid a)$.
# EM estimates the new base rates from the target's scores alone. It relies on those scores being
# calibrated within each group.

# %%
unlabelled = prior_shift(pool).drop(columns="high_income")
w_prior = np.empty(len(source))
for a in ["Female", "Male"]:
    own, theirs = source.sex == a, unlabelled.sex == a
    y = source.high_income[own]
    p_source, p_target = y.mean(), em_prior(unlabelled.score[theirs], y.mean())[1]
    by_class = np.where(y == 1, p_target / p_source, (1 - p_target) / (1 - p_source))
    w_prior[own] = by_class * theirs.mean() / own.mean()
    print(f"{a:6}  source {p_source:.0%}, EM {p_target:.0%}, true {new.base_rate[a]:.0%}")

# %% tags=["slide", "hide-input"]
audited = prior_shift(held_out)
table(
    pd.DataFrame(
        {"prior shift": audit(rules, audited), "repaired": audit(fit_rules(w_prior), audited)}
    )
)

# %% [markdown] tags=["same-slide"]
# Independence is nearly restored. Its interval just misses zero, as can happen: it covers the luck
# of the *audit* sample, whereas the rule also carries the errors of its weights and its fit. The
# other two rules needed no repair, and gained nothing from it.

# %% [markdown]
# ## When you do not know the kind of shift
#
# We knew which weights to use because we made the shift. A lender would have to guess. The demo
# adds a third selection, which depends on $x$ and $y$ together: it drops *unmarried people with a
# high income*. They are a small part of the population.
#
# **Predict.** Can the wrong repair break a rule that was fine? Can any repair mend the third shift?
#
# **Try.** Go through the presets, and switch the repair in each. Then set the strength to 0: is a
# repair harmless when nothing has shifted?

# %% tags=["hide-input"]
from course_kit.demos.fairness_under_shift import FairnessUnderShiftDemo

FairnessUnderShiftDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# Under the prior shift, input weights *open* an opportunity gap that was not there.
# They assume that $p(y \mid x, a)$ stayed, and it did not. Under the covariate shift, class weights
# seem to help, but by accident. They cannot change a group's TPR at a given threshold. They make
# the rule accept more people, and TPRs near 100% cannot differ much.
#
# The third shift is the dangerous one. It removes so few people that the unlabelled sample looks
# almost unchanged, and neither repair does much. Yet it removes many of the women with $Y = 1$,
# and those the hardest to recognise, so their TPR moves a long way. The inputs may hint that
# someone has left, but it takes **target labels** to see who. Weights can repair a rule; an audit
# tells you whether they did.
#
# At strength 0, class weights open an independence gap of 1.7 points. The next cell shows why.
#
# </details>

# %% [markdown]
# ### A repair has errors of its own
#
# Give EM the pool as it is, with no shift at all.

# %% tags=["hide-input"]
estimates = {}
for a in ["Female", "Male"]:
    base_rate, scores = source.high_income[source.sex == a].mean(), pool.score[pool.sex == a]
    estimates[a] = base_rate, scores.mean(), em_prior(scores, base_rate)[1]
columns = ["source's base rate", "pool's mean score", "EM's base rate"]
table(pd.DataFrame(estimates, columns).T, ".1%")

# %% [markdown] tags=["same-slide"]
# The mean scores miss the base rates a little, through sampling error and a score that is not quite
# calibrated. EM can only read that as a prior shift, and it magnifies the difference: upwards for
# the women, and downwards for the men. The refit makes up for both by favouring the men, and that
# is the gap at strength 0. A repair is worth making when the shift outweighs such errors.

# %% [markdown]
# ## The written audit
#
# An audit ends in a page that someone else can act on. Here is ours for the covariate shift.
#
# > **Rule.** A logistic score with thresholds by sex, fitted for equality of opportunity.
# >
# > **Shift.** Most unmarried people have left. We assume that income given the inputs is unchanged.
# >
# > **Finding.** On held-out people, the TPR of women exceeds that of men by 14 points. After
# > reweighting within each group and refitting, the difference is 4.5 points.
# >
# > **Limits.** Its interval, −0.6 to +9.3, cannot certify equality. Acceptance rates
# > were not equalised. The rule uses sex when deciding, which the law may forbid. Other groups
# > were not examined, and income is no measure of merit.
# >
# > **Action.** Prefer the repaired rule, collect labels, and audit again.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. Every group's base rate rises by ten points. Does independence survive?
# </summary>
#
# Only if $\mathrm{TPR}_a - \mathrm{FPR}_a$ is the same in every group. A group that the score
# reads better gains more offers from the same rise.
#
# </details>
#
# <details><summary>2. Only the groups' sizes change. Which of the three gaps move?</summary>
#
# None, as every rate is conditional on $A$. The rule may no longer be the *cheapest* fair one.
#
# </details>
#
# <details><summary>3. Which gap can you monitor without any target labels?</summary>
#
# The independence gap, which needs only $R$ and $A$. The criterion that a prior shift breaks is
# also the one whose failure is easiest to see, and `RateThresholds` can refit it on the target.
#
# </details>

# %% [markdown]
# ## Recap
#
# - Fairness is a property of a rule *and* a population.
# - Prior shift leaves each group's TPR and FPR alone, so separation survives. It moves acceptance
#   by $\Delta p_a (\mathrm{TPR}_a - \mathrm{FPR}_a)$, so independence rarely does.
# - Covariate shift can break both, even if the selection ignores the group. It spares the
#   calibration of the true score, which a prior shift breaks.
# - To repair, estimate weights within each group and refit. The wrong weights can do harm.
# - Audit on held-out, labelled people from the target, with intervals.
#
# We began the course with a model that scored 90%, and asked for whom, and where. You now know how
# to find out.

# %% [markdown]
# ## Sources and further reading
#
# The criteria and the two shifts are from Lampert's lecture, which treats them apart. Joining them,
# the selections on Adult and the repair are ours. Adult is from Becker and Kohavi (1996).
#
# **The code** of the study is in `course_lib/capstone.py`, and that of the intervals in
# `course_lib/fairness/intervals.py`. Run `difference_interval??` in a cell to read one.

# %% [markdown]
# - Ding, Hardt, Miller and Schmidt, *Retiring Adult* (NeurIPS 2021). What is odd about Adult, and
#   census tasks with real shifts between states and years, in place of our planted ones.
# - Chen, Raab, Wang and Liu, *Fairness Transferability Subject to Bounded Distribution Shift*
#   (2022). Bounds on the gaps when you know only how large a prior or covariate shift can be.
# - Schrouff and others, *Diagnosing Failures of Fairness Transfer across Distribution Shift in
#   Real-World Medical Settings* (NeurIPS 2022). Tests for the kind of shift, and real shifts that
#   are more tangled than either of our two.
# - Yang, Zhang, Gichoya, Katabi and Ghassemi, *The Limits of Fair Medical Imaging AI in Real-World
#   Generalization* (Nature Medicine, 2024). Models that were made fair on their training data need
#   not be the fairest at new sites.
#
# **Practise:** [the project on sheet 11](../exercises/11_fairness_under_shift.ipynb).
# **Next,** in the optional Part IV: [12 · Detecting shift](12_detecting_shift.ipynb).
# **Look back:** [the map](00_start_here.ipynb) and [the formulas](../reference/formulas.md).
