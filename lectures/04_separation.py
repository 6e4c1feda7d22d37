# %% [markdown]
# # 04 · Separation
#
# Two applicants are both qualified. One is Blue, the other Orange. **Should they have the same
# chance of an offer?** Independence does not promise it: it compares whole groups and never asks
# who is qualified. This lesson's criterion asks exactly that.
#
# By the end you can
#
# - state separation and equality of opportunity, and measure how far a rule is from each;
# - prove that, with unequal base rates, no useful rule has both separation and independence;
# - explain why a threshold per group is usually not enough, and build the rule that is;
# - reproduce ProPublica's finding on COMPAS.
#
# *About 70 minutes.*

# %% [markdown]
# ## Equal error rates
#
# A decision $R$ can be wrong in two ways: it rejects someone qualified, or it accepts someone who
# is not. Each group $a$ has a **true positive rate** and a **false positive rate**,
#
# $$\mathrm{TPR}_a = P(R=1 \mid Y=1, A=a), \qquad \mathrm{FPR}_a = P(R=1 \mid Y=0, A=a).$$
#
# A rule satisfies **separation**, also called *equalized odds*, if both rates are the same in
# every group. Once we know whether you are qualified, your group says nothing more about the
# decision:
#
# $$R \perp A \mid Y.$$
#
# If only the true positive rates agree, the rule gives **equality of opportunity**.

# %% [markdown]
# Back to the admissions office, which accepts every score of 0.5 or more. Both rates are means of
# the decision. They differ only in whom we average over.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from course_lib.datasets import load_compas, simulate_applicants
from course_lib.fairness import (
    GroupThresholds,
    group_curves,
    group_rates,
    independence_gap,
    opportunity_gap,
    separation_gap,
)
from course_lib.plots import BLUE, INK, ORANGE, figure, percent, show, table
from course_lib.plots.roc import roc_plane

# %%
applicants = simulate_applicants(4000)
score, y, group = applicants.score, applicants.qualified, applicants.group
accepted = score >= 0.5

for a in ["Blue", "Orange"]:
    tpr = accepted[(group == a) & (y == 1)].mean()
    fpr = accepted[(group == a) & (y == 0)].mean()
    print(f"{a:6}  TPR {tpr:.1%}  FPR {fpr:.1%}")

# %% [markdown]
# A qualified Orange applicant is rejected much more often than a qualified Blue one. We measure a
# violation by a **gap**, the largest rate minus the smallest. The *opportunity gap* is that of
# the TPR. The *separation gap* is the larger of the TPR gap and the FPR gap; we do not average
# signed differences, because two of opposite sign would cancel.

# %% tags=["hide-input"]
table(group_rates(y, accepted, group), ".1%")
print(f"opportunity gap {opportunity_gap(y, accepted, group):.1%}")
print(f"separation gap  {separation_gap(y, accepted, group):.1%}")

# %% [markdown] tags=["same-slide"]
# The column `base_rate` is $p_a = P(Y=1 \mid A=a)$, the share who are qualified. The column `ppv`
# is the share of the accepted who are qualified, and has to wait for lesson 05.

# %% [markdown]
# ### What separation gets right
#
# Independence forbids the perfect rule $R = Y$ when base rates differ. Separation allows it, since
# then $\mathrm{TPR} = 1$ and $\mathrm{FPR} = 0$ in every group.

# %%
print(f"R = Y: independence gap {independence_gap(y, group):.1%}")
print(f"R = Y: separation gap   {separation_gap(y, y, group):.1%}")

# %% [markdown]
# It exposes the lazy committee of lesson 02, whose TPR was twice as high for Blue as for Orange. It
# also mends that lesson's conference, which took the top share of papers from each continent. Let
# the reviewers accept 80% of good papers and 10% of weak ones, wherever they come from. If one
# continent floods the pool with weak papers, its acceptance rate falls, but a good paper's chance
# stays 80% everywhere. Quality decides, not origin.

# %% tags=["hide-input"]
papers = pd.DataFrame({"good": [100, 100], "weak": [100, 900]}, index=["ordinary", "flooding"])
papers["acceptance rate"] = (0.8 * papers.good + 0.1 * papers.weak) / (papers.good + papers.weak)
table(papers, ".0%")

# %% [markdown]
# ## Independence or separation, but not both
#
# **Claim.** Let $Y$ be binary. If a rule satisfies both independence and separation, then
# $Y \perp A$ (equal base rates) or $R \perp Y$ (a useless rule).
#
# **Proof.** Split group $a$ by the outcome:
#
# $$
# \begin{aligned}
# P(R=1 \mid A=a)
#   &= p_a \, \mathrm{TPR}_a + (1 - p_a) \, \mathrm{FPR}_a && \text{total probability} \\
#   &= p_a \, \mathrm{TPR} + (1 - p_a) \, \mathrm{FPR} && \text{separation} \\
#   &= \mathrm{FPR} + p_a \, (\mathrm{TPR} - \mathrm{FPR}) && \text{collect } p_a .
# \end{aligned}
# $$
#
# Independence says that the left side is the same for any two groups $a$ and $b$. Subtract:
#
# $$0 = (p_a - p_b)\,(\mathrm{TPR} - \mathrm{FPR}).$$

# %% [markdown]
# A product is zero only if a factor is. Either $p_a = p_b$ for all groups, which is $Y \perp A$.
# Or $\mathrm{TPR} = \mathrm{FPR}$: the qualified and the unqualified are accepted equally often,
# which is $R \perp Y$. ∎
#
# The proof also says by *how much* a separated rule violates independence. Give our applicants a
# rule with TPR 80% and FPR 10% in both groups, and compare.

# %%
chance = np.where(y == 1, 0.8, 0.1)  # each applicant's probability of acceptance
p = y.groupby(group).mean()

print(f"predicted by the proof {(p['Blue'] - p['Orange']) * (0.8 - 0.1):.4f}")
print(f"independence gap       {independence_gap(chance, group):.4f}")

# %% [markdown]
# ## Three objections
#
# 1. **It is hard to reach.** Two rates must match at once, and a threshold is only one dial. The
#    rest of this lesson is about that.
# 2. **It needs $Y$, and trusts it.** A school seldom learns how rejected applicants would have
#    done. And if the recorded $Y$ is a biased judgement, as in lesson 01, then copying that
#    judgement satisfies separation perfectly.
# 3. **It preserves what happened earlier.** Choose ten astronauts from a qualified pool that is
#    90% men. Equal true positive rates give, on average, nine men and one woman. Separation never
#    asks why the pool looks like that.

# %% [markdown]
# Here is the second objection in numbers. The rule simply repeats the decisions of a past
# committee that held Orange applicants to a higher bar. An audit against the records finds
# nothing. Only the simulation knows who was really qualified.

# %%
past = simulate_applicants(4000, historical_bias=0.8)
rule = past.admitted_before

print(f"gap against the records {separation_gap(past.admitted_before, rule, past.group):.1%}")
print(f"gap against the truth   {separation_gap(past.qualified, rule, past.group):.1%}")

# %% [markdown]
# ## A threshold for each group
#
# Lower a group's threshold and both of its rates rise. The point $(\mathrm{FPR}_a,
# \mathrm{TPR}_a)$ travels from $(0, 0)$ to $(1, 1)$ along that group's own **ROC curve**, and it
# cannot leave the curve. Separation asks for all groups to stand on the same point.
#
# **Predict.** The office reads Blue files better than Orange ones, so Blue's curve is higher. Where
# can the two points meet?
#
# **Try.** Close the opportunity gap with the sliders. (Ignore the grey region under the curves for
# now.) Then take the challenge: a separation gap of at most 2% *and* an accuracy of at least 70%.
# When you have done your best, compare it with the presets.

# %% tags=["hide-input"]
from course_kit.demos.thresholds import ThresholdDemo

ThresholdDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# One rate is easy to match: put the dots at the same height, and you have equality of opportunity.
# On these applicants, the best way to do that happens to give independence too, so the two presets
# agree.
#
# But the challenge cannot be won with the sliders. Each dot is tied to its own curve. At an
# accuracy of 70% or more, the nearest that they come is a gap of 3 points.
#
# </details>

# %% [markdown]
# ### Every position of both sliders
#
# Two sliders have only 10,201 positions, so we need not wonder whether we missed one.


# %%
def sweep(a):
    """Return group a's TPR, FPR and number of correct decisions at every threshold."""
    truth = y[group == a].to_numpy()
    r = score[group == a].to_numpy() >= np.linspace(0, 1, 101)[:, None]
    return r[:, truth == 1].mean(axis=1), r[:, truth == 0].mean(axis=1), (r == truth).sum(axis=1)


(tpr_b, fpr_b, right_b), (tpr_o, fpr_o, right_o) = sweep("Blue"), sweep("Orange")
gap = np.maximum(abs(tpr_b[:, None] - tpr_o), abs(fpr_b[:, None] - fpr_o))
accuracy = (right_b[:, None] + right_o) / len(y)

# %% tags=["hide-input"]
print(f"best accuracy, any gap          {accuracy.max():.1%}")
print(f"best accuracy, gap at most 2%   {accuracy[gap <= 0.02].max():.1%}")

# %% [markdown]
# With one threshold each, both rates match only where the curves touch or cross. They always share
# two corners: reject everyone, and accept everyone. Ours come within 2 points only towards those
# corners, where the office accepts under 12% of the applicants or over 86%. Other curves may cross,
# but nothing makes them cross at a useful place.
#
# There are two ways out: randomise, or ask for less.
#
# *A good place for a break.*

# %% [markdown]
# ## Way out 1: draw lots in a band
#
# Start with invented, round numbers. Orange stands at FPR 20% and TPR 60%, under Blue's curve. Give
# Blue *two* thresholds. For each applicant, draw the strict one three times in four, and the
# lenient one otherwise. Rates are averages, so they mix in the same proportion:
#
# | Blue's rule | FPR | TPR |
# |:--|--:|--:|
# | the strict threshold | 10% | 50% |
# | the lenient threshold | 50% | 90% |
# | ¾ strict and ¼ lenient | **20%** | **60%** |
#
# Blue has left its curve, and stands where Orange does. For an applicant the rule is simple. Above
# both thresholds, you are accepted whichever is drawn. Below both, you are rejected. In the
# **band** between them, you get a lottery ticket that wins one time in four.

# %% [markdown]
# In general, give the lottery the chance $q$. Then
#
# $$
# (\mathrm{FPR}, \mathrm{TPR})
#   = (1 - q)\,(\mathrm{FPR}, \mathrm{TPR})_\text{strict}
#   + q\,(\mathrm{FPR}, \mathrm{TPR})_\text{lenient}.
# $$
#
# As $q$ runs from 0 to 1, the group moves along the straight **chord** between two points of its
# curve. To see it happen, hold real lotteries in the band from 0.3 to 0.75, and count.

# %%
rng = np.random.default_rng(0)
points = []
for chance in [0, 0.25, 0.5, 0.75, 1]:
    wins = rng.random(len(y)) < chance
    offers = (score >= 0.75) | ((score >= 0.3) & wins)
    points.append(group_rates(y, offers, group).loc["Blue", ["fpr", "tpr"]])

# %% tags=["slide", "hide-input"]
curves = group_curves(score, y, group)
fig, (rule_ax, ax) = figure(2, width_ratios=[1.25, 1])
rule_ax.step([0, 0.3, 0.75, 1], [0, 0.25, 1, 1], where="post", color=BLUE)
for x, words in [(0.15, "reject"), (0.525, "draw lots"), (0.875, "accept")]:
    rule_ax.text(x, 0.55, words, ha="center")
rule_ax.axvspan(0.3, 0.75, color=BLUE, alpha=0.1, linewidth=0)
rule_ax.set(title="A band with q = ¼", xlabel="score", ylabel="chance of acceptance", xlim=(0, 1))
percent(rule_ax.yaxis)
roc_plane(ax)
ax.plot(curves["Blue"].fpr, curves["Blue"].tpr, color=BLUE, label="Blue")
ax.plot(curves["Orange"].fpr, curves["Orange"].tpr, color=ORANGE, label="Orange")
ax.plot(*np.transpose(points), "o--", color=INK, linewidth=1, label="Blue's band")
ax.set_title("From q = 0 to q = 1")
ax.legend(loc="lower right")
show(fig, "A band rule is a staircase. Five lotteries lie on a chord under Blue's ROC curve.")

# %% [markdown] tags=["same-slide"]
# The chord passes under Blue's curve and crosses Orange's. At a crossing, both groups have the same
# two rates: separation holds.

# %% [markdown]
# ### Which points can a group reach?
#
# Lay a ruler through a point between the diagonal and the curve, and turn it until it meets the
# curve on both sides. The two meetings are the thresholds, and where the point lies between them is
# $q$. Many chords will do. We take the **narrowest band**: the one that leaves the fewest people to
# chance.
#
# All chords together fill the **convex hull** of the curve: what a rubber band around it would
# enclose. No mixture of thresholds gets further, since an average stays inside the hull. So with
# these scores, separation is possible in the *intersection* of the groups' hulls. The demos shade
# its useful part, from the diagonal up to the lowest hull.
#
# On a continuous curve, two thresholds are enough. A sample's curve has finitely many points, and
# all their chords may miss the goal. It then lies in a *triangle* of them, and a third threshold,
# inside the band, makes the rates exact.

# %% [markdown]
# ### For contrast: a coin
#
# There is another way to a point with FPR $f$ and TPR $g$, which needs no search. Its two
# ingredients both have the false positive rate $f$:
#
# - the group's hull straight above the point, at the height $h_a(f)$;
# - the diagonal straight below it: a **coin** that accepts with probability $f$, whatever the
#   score.
#
# Go by the score with probability $\lambda_a$, and toss the coin otherwise. The FPR is $f$ either
# way, and the TPR is $g$ if
#
# $$
# \lambda_a \, h_a(f) + (1 - \lambda_a)\, f = g,
# \qquad\text{that is,}\qquad \lambda_a = \frac{g - f}{h_a(f) - f}.
# $$
#
# This is a short proof that every point of the region can be reached.

# %% [markdown]
# **Predict.** Which group needs the wider band: the one with the better scores, or the worse? And
# is the band more accurate than the coin?
#
# **Try.** Move the point down to the diagonal and up to the edge of the shaded region, and watch
# the bands. Then press *Most accurate*. Does it win the challenge? A group's *cost* is the accuracy
# that it loses against its own best threshold: who pays? Now switch to the coin. What changes, and
# what does not?

# %% tags=["hide-input"]
from course_kit.demos.reachable import ReachableDemo

ReachableDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# The further the point lies under a group's curve, the longer the chord and the wider the band. At
# the edge of the region, Orange hardly needs a lottery. Blue has the higher curve, so it gets the
# wide band and pays nearly all the cost. The lottery does nothing for Orange. It adds noise for
# Blue until both groups are served equally well, or equally badly.
#
# The coin changes neither rate, and so not the accuracy either. It changes *who* is left to chance.
# At *Most accurate*, the band keeps the top scores safe and the lowest out. The coin puts every
# Blue applicant in the lottery.
#
# </details>

# %% [markdown]
# ### The best point
#
# Let a false positive cost $c_{\mathrm{FP}}$ and a false negative $c_{\mathrm{FN}}$. With the same
# rates $(f, g)$ in every group, the expected cost is
#
# $$c_{\mathrm{FP}} \, P(Y=0) \, f \; + \; c_{\mathrm{FN}} \, P(Y=1) \, (1 - g).$$
#
# It falls as $g$ rises, so we need only search the region's upper edge.

# %%
f = np.linspace(0, 1, 10_001)
g = np.min([curve.hull().tpr_at(f) for curve in curves.values()], axis=0)  # the lowest hull
cost = (1 - y.mean()) * f + y.mean() * (1 - g)  # both costs 1: the error rate
best = cost.argmin()

# %% tags=["hide-input"]
print(f"FPR {f[best]:.1%}  TPR {g[best]:.1%}  accuracy {1 - cost[best]:.1%}")

# %% [markdown]
# That wins the challenge. `GroupThresholds` does this search exactly, and then finds each group's
# narrowest band.

# %%
separated = GroupThresholds("separation", lottery="band").fit(score, y, group)
print(separated)

# %% [markdown] tags=["same-slide"]
# Orange has a plain threshold. Blue is accepted from 0.687, rejected below 0.354, and draws lots in
# between. The third threshold is there too, but its step is too small to matter to anyone.

# %% [markdown]
# Without `lottery="band"`, the library uses the coin. Here are the two for Blue:

# %% tags=["hide-input"]
is_blue, lotteries = group == "Blue", {}
for lottery in ["band", "coin"]:
    model = GroupThresholds("separation", lottery=lottery).fit(score, y, group)
    chance = model.acceptance_probability(score[is_blue], group[is_blue])
    rates = group_rates(y[is_blue], chance, group[is_blue]).loc["Blue"]
    lotteries[lottery] = {
        "TPR": rates.tpr,
        "FPR": rates.fpr,
        "accuracy": 1 - np.abs(chance - y[is_blue]).mean(),
        "left to chance": np.mean((chance > 0) & (chance < 1)),
        "top score's chance": chance.max(),
        "lowest score's": chance.min(),
    }
table(pd.DataFrame(lotteries).T, ".1%")

# %% [markdown] tags=["same-slide"]
# An audit of the rates cannot tell them apart, but an applicant can. That a top score may be
# rejected here is the coin's doing, and not separation's. Even the band, though, gives different
# answers to identical files, and can prefer a score of 0.4 to one of 0.65. Whether a school could
# defend that is not a mathematical question.

# %% [markdown]
# ## Way out 2: match only the TPR
#
# If the harm that matters is rejecting a qualified person, ask only for equality of opportunity.
# One dial can match one rate, so a threshold per group does it, with at most a narrow band to make
# it exact. The false positive rates fall where they may.
#
# Both ways out need to know a person's group when deciding, and set its thresholds accordingly. In
# some places and fields that is against the law: see
# [lesson 15](15_causes_individuals_and_law.ipynb).

# %% [markdown]
# Let us compare the rules. A fitted rule meets its criterion exactly on the people it was fitted
# to, so the honest test is on new applicants.

# %%
new = simulate_applicants(20_000, random_state=1)
chances = {"one threshold, 0.5": 1.0 * (new.score >= 0.5)}
for criterion in ["independence", "opportunity", "separation"]:
    model = GroupThresholds(criterion, lottery="band").fit(score, y, group)
    chances[criterion] = model.acceptance_probability(new.score, new.group)


# %% tags=["slide", "hide-input"]
def audit(r):
    return {
        "accuracy": np.where(new.qualified, r, 1 - r).mean(),
        "independence gap": independence_gap(r, new.group),
        "opportunity gap": opportunity_gap(new.qualified, r, new.group),
        "separation gap": separation_gap(new.qualified, r, new.group),
    }


table(pd.DataFrame({name: audit(r) for name, r in chances.items()}).T, ".1%")

# %% [markdown] tags=["same-slide"]
# Each rule shrinks its own gap to under two points. What remains is sampling error, mostly
# from the 4,000 people of the fit. Equal opportunity costs little accuracy here, and separation
# costs the most. The separated rule keeps a clear independence gap, as our proof says it must.
#
# That independence and equal opportunity nearly agree is an accident of these applicants: to find
# as many of the qualified with a noisier score, the office must accept more of Orange.

# %% [markdown]
# ## COMPAS
#
# In 2016 ProPublica compared the COMPAS scores of 7,214 defendants in Broward County, Florida, with
# what happened in the next two years. The score is a decile, which COMPAS calls low from 1 to 4,
# medium from 5 to 7, and high from 8 to 10. ProPublica counted medium and high together, 5 or more,
# as *higher risk*. The group names are those of the county's records.
#
# Two things differ from admissions. $R = 1$ is now a *harm*, so the error that hurts the defendant
# is the false positive. And $Y$ records a new *arrest*, which depends on policing as well as on
# conduct: remember the second objection.

# %%
compas = load_compas()
rates = group_rates(compas.two_year_recid, compas.decile_score >= 5, compas.race)

# %% tags=["hide-input"]
rates["fnr"] = 1 - rates.tpr
table(rates.loc[["African-American", "Caucasian"], ["n", "base_rate", "fpr", "fnr"]], ".2%")

# %% [markdown]
# These are ProPublica's published figures. Among people who were *not* re-arrested, 44.85% of
# African-American defendants were rated higher risk, against 23.45% of Caucasian defendants.
# The false negative rate, $1 - \mathrm{TPR}$, errs the other way: 27.99% against 47.72%. Their
# charge was that COMPAS violates separation.
#
# **Predict.** Is this because the score ranks one group worse, as with our applicants?
#
# **Try.** Compare the two curves, then the two dots. How small can you make the separation gap
# with thresholds alone?

# %% tags=["hide-input"]
from course_kit.demos.thresholds import ThresholdDemo

ThresholdDemo.compas()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# The two curves nearly coincide: the score ranks people about equally well in both groups. But one
# threshold puts the groups at very different places on that curve. The thresholds 6 for
# African-American and 4 for Caucasian defendants take the gap from 21 points to 1, at little cost
# in accuracy.
#
# Then, though, the same score leads to different decisions depending on race, and "higher risk"
# means a different risk in each group. The vendor's defence rested on just that point. Lesson 05
# shows that the two sides could not both have their way.
#
# </details>

# %% [markdown]
# ## Quiz
#
# <details><summary>1. A rule accepts 30% of applicants at random. Which criteria does it meet?
# </summary>
#
# Independence, equality of opportunity and separation: the acceptance rate, the TPR and the FPR are
# 30% in every group. It is the case $R \perp Y$ of our proof. A criterion does not make a rule
# useful.
#
# </details>
#
# <details><summary>2. Blue's ROC curve lies above Orange's everywhere. We improve the scores for
# Blue only. What happens to the best separated rule's accuracy?</summary>
#
# Nothing. The region ends at the lowest hull, which is Orange's. Only better scores for Orange
# help, so separation rewards work on the group that the model serves worst.
#
# </details>
#
# <details><summary>3. Under equality of opportunity, which group has the higher FPR?</summary>
#
# The one whose curve is lower, here Orange. To reach the same height on a lower curve, it must go
# further to the right.
#
# </details>
#
# <details><summary>4. A critic says: "Separation forces you to reject some of your very best
# applicants." Is that so?</summary>
#
# Not in general. Our coin does, but the band has the same rates and accepts every Blue score from
# 0.687. Far under a curve, though, even the narrowest band can put the top scores in the lottery:
# see Orange at the demo's *Deep inside*.
#
# </details>

# %% [markdown]
# ## Recap
#
# - **Separation**, $R \perp A \mid Y$, means equal TPR and equal FPR. **Equality of opportunity**
#   means equal TPR.
# - Separation allows $R = Y$, but it needs $Y$ and inherits any bias in it.
# - A separated rule has the independence gap $|p_a - p_b| \cdot |\mathrm{TPR} - \mathrm{FPR}|$, so
#   with a binary $Y$ and unequal base rates, only a useless rule meets both criteria.
# - A threshold moves a group along its own ROC curve. A lottery in a **band** of scores moves it
#   along a chord, and so reaches the intersection of the hulls. The group with the better scores
#   pays.
# - A coin that ignores the score gives the same rates, but leaves more people to chance.

# %% [markdown]
# ## Sources and further reading
#
# The criterion, its objections and the two ways out follow lecture 6 of Christoph Lampert's
# *Statistical Machine Learning* (IST Austria, 2020/21). The band rule is from Hardt, Price and
# Srebro; choosing the narrowest band, and the comparison with the coin, are ours. The COMPAS
# analysis is from Angwin, Larson, Mattu and Kirchner, *Machine Bias* (ProPublica, 2016).
#
# **The code** is in `course_lib/fairness/roc.py` (curves, hulls and the coin),
# `course_lib/fairness/band.py` and `course_lib/fairness/thresholds.py`. Run `GroupThresholds??` in
# a cell to read the last.

# %% [markdown]
# - Hardt, Price and Srebro, *Equality of Opportunity in Supervised Learning* (2016). Defines both
#   criteria, adjusts any score to meet them, and tries that on credit scores, as lesson 05 will.
# - Mittelstadt, Wachter and Russell, *The Unfairness of Fair Machine Learning* (2023). Against
#   "levelling down", which is what we did to Blue. It asks for a minimum rate in every group
#   instead.
# - Cruz and Hardt, *Unprocessing Seven Years of Algorithmic Fairness* (2024). In thousands of
#   evaluations on tabular data, no later method that they tried beats this lesson's
#   post-processing.
# - Small, Sokol, Manning, Salim and Chan, *Equalised Odds is not Equal Individual Odds* (2024). At
#   a band's edge, near-equal scores get very different chances. It smooths the steps away.
#
# **Practise:** [sheet 04](../exercises/04_separation.ipynb).
# **Next:** [05 · Choosing a criterion](05_choosing_a_criterion.ipynb).
