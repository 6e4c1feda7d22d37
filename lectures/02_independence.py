# %% [markdown]
# # 02 · Independence
#
# Hiding the group from the model did not work. So the school tries the opposite: never mind what
# goes in, check what comes out. **Is it fair if both groups are accepted at the same rate?** This
# is the simplest criterion of group fairness, and its faults lead to all the others.
#
# By the end you can
#
# - state independence in three equivalent ways, and measure how far a rule is from it;
# - work out the least accuracy that it must cost;
# - give four objections to it, each with an example;
# - say whether a measured gap is more than chance, and avoid an interval that misleads.
#
# *About 50 minutes.*

# %% [markdown]
# ## Equal acceptance rates
#
# A decision $R$ satisfies **independence** if it is independent of the sensitive attribute:
#
# $$R \perp A.$$
#
# For a yes-or-no decision, this says that the **acceptance rate** is the same in any two groups $a$
# and $b$:
#
# $$P(R=1 \mid A=a) = P(R=1 \mid A=b).$$
#
# You will also meet it as *demographic parity*, *statistical parity* or *no disparate impact*.
# Unawareness restricted the model's inputs. Independence restricts its outputs, so no proxy can
# slip past it.

# %% [markdown]
# Back to the admissions office. It now gives each file a score from 0 to 1, and accepts at 0.5. One
# thing has changed since lesson 01: from here on, Orange applicants have had poorer schools on
# average, so fewer of them are qualified. The share who are, $p_a = P(Y=1 \mid A=a)$, is the
# group's **base rate**.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from course_lib.datasets import simulate_applicants
from course_lib.fairness import GroupThresholds, difference_interval, group_rates, independence_gap
from course_lib.plots import GREY, INK, RED, figure, percent, show, table

# %%
applicants = simulate_applicants(4000)
y, group = applicants.qualified, applicants.group
accepted = applicants.score >= 0.5
p, rates = y.groupby(group).mean(), accepted.groupby(group).mean()

# %% tags=["hide-input"]
table(pd.DataFrame({"base rate": p, "acceptance rate": rates}), ".1%")

# %% [markdown]
# Real rates are seldom exactly equal, so we measure the violation. The **independence gap** is the
# largest acceptance rate minus the smallest, which works for any number of groups.
#
# One can also divide. A United States guideline on hiring, the *four-fifths rule* of 1978, treats a
# ratio below 0.8 as evidence of adverse impact. It is a reason to investigate, not a verdict.
# [Lesson 15](15_causes_individuals_and_law.ipynb) says where it stands in law.

# %%
print(f"gap, by hand      {rates.max() - rates.min():.1%}")
print(f"independence_gap  {independence_gap(accepted, group):.1%}")
print(f"ratio             {rates.min() / rates.max():.2f}")

# %% [markdown] tags=["same-slide"]
# The office fails the four-fifths rule. Gap and ratio can disagree, though: rates of 2% and 1% have
# a tiny gap, and yet one group has twice the other's chance.

# %% [markdown]
# ### The accepted mirror the applicants
#
# Independence is symmetric, so we can read it backwards. If every group has the rate $r > 0$, then
# $P(R=1) = r$ as well, and
#
# $$
# \begin{aligned}
# P(A=a \mid R=1)
#   &= \frac{P(R=1 \mid A=a) \; P(A=a)}{P(R=1)} && \text{Bayes' rule} \\
#   &= \frac{r \; P(A=a)}{r} && \text{independence} \\
#   &= P(A=a).
# \end{aligned}
# $$
#
# Each group has the same share of the offers as of the applications. The steps can be reversed,
# so this is a third way to state the criterion. Our office does not meet it:

# %% tags=["hide-input"]
print(f"Orange among the applicants {np.mean(group == 'Orange'):.1%}")
print(f"Orange among the accepted   {np.mean(group[accepted] == 'Orange'):.1%}")

# %% [markdown]
# ### What independence gets right
#
# It does not mention $Y$. Anyone who sees the decisions and the groups can check it, today, without
# waiting years for outcomes. And biased labels cannot fool it: the model of lesson 01 passed its
# test, but it fails this one at a glance.
#
# It also states a moral position. If talent is spread equally over the groups, then a difference
# in base rates records unequal opportunity, and a school may refuse to pass that on.
#
# But leaving out $Y$ has a price. Independence counts how *many* are accepted and never asks *who*.
# There are four standard objections, and we will put numbers to each.

# %% [markdown]
# ## Objection 1: it forbids the perfect rule
#
# Suppose an oracle tells us who is qualified, and we decide $R = Y$. Then each group's acceptance
# rate is its base rate, so the perfect rule satisfies independence only if $Y \perp A$.
#
# How many errors does independence force? Let both groups be accepted at the rate $r$. If
# $r > p_a$, a share $r - p_a$ of group $a$ is accepted though unqualified; if $r < p_a$, a share
# $p_a - r$ is rejected though qualified. With $\pi_a = P(A=a)$,
#
# $$
# \begin{aligned}
# P(R \ne Y)
#   &\ge \pi_a \, |r - p_a| + \pi_b \, |r - p_b| && \text{add up the groups} \\
#   &\ge \min(\pi_a, \pi_b) \, \big(|r - p_a| + |r - p_b|\big) && \text{the smaller weight} \\
#   &\ge \min(\pi_a, \pi_b) \, |p_a - p_b| && \text{triangle inequality.}
# \end{aligned}
# $$

# %% [markdown]
# The oracle reaches this bound by setting $r$ to the base rate of the group with more people. To
# confirm it, give $Y$ itself as the score to `GroupThresholds`, which finds the most accurate rule
# that meets a criterion. Lesson 03 shows how it works.

# %%
bound = group.value_counts(normalize=True).min() * abs(p["Blue"] - p["Orange"])
chance = GroupThresholds("independence").fit(y, y, group).acceptance_probability(y, group)

# %% tags=["hide-input"]
print(f"gap of the perfect rule            {independence_gap(y, group):.1%}")
print(f"least error, by our bound          {bound:.2%}")
print(f"error of the best independent rule {np.abs(chance - y).mean():.2%}")

# %% [markdown] tags=["same-slide"]
# No independent rule, however good its model, can do better. Whether these are really *errors*
# depends on whether you trust $Y$: if it is a biased label, departing from it is the whole point.

# %% [markdown]
# ## Objection 2: it allows laziness
#
# Let the groups be equally qualified again. A lazy committee reads the Blue files and takes the
# best 30%. It does not open the Orange files, and takes 30% of them by lot. Compare it with a
# careful committee, which reads them all.

# %%
equals = simulate_applicants(4000, preparation_gap=0)
merit = equals.grades + equals.test + equals.letters
careful = merit.groupby(equals.group).rank(pct=True) > 0.7
lazy = np.where(equals.group == "Blue", careful, 0.3)  # each applicant's chance of an offer

# %% tags=["hide-input"]
words = {"acceptance": "accepted", "ppv": "qualified, if accepted", "tpr": "accepted, if qualified"}
rules = {"careful": careful, "lazy": lazy}
both = pd.concat({k: group_rates(equals.qualified, r, equals.group) for k, r in rules.items()})
table(both[list(words)].rename(columns=words).rename_axis([None, None]), ".0%")

# %% [markdown]
# Both committees satisfy independence, so the criterion cannot tell them apart. But under the lazy
# one, being qualified does nothing for an Orange applicant: the chance is 30% either way.
#
# The harm then grows. Nearly all the Blue students do well, and only half of the Orange students.
# Professors notice, and conclude that Orange applicants are weaker. The next model is trained on
# those records and concludes the same. The groups were equal, and **the rule has manufactured the
# evidence for a stereotype**.
#
# It need not be laziness. A model that has seen few Orange files may rank them little better than a
# lottery does, and equal rates will hide that too.

# %% [markdown]
# ## Objection 3: it is too strong
#
# A conference wants to be fair to every continent, and accepts the best quarter of the papers from
# each. Take one set of 200 papers, and let three continents differ from it in simple ways: not at
# all, by writing better papers, or by adding 800 pieces of junk.

# %%
rng = np.random.default_rng(0)
papers = rng.normal(size=200)  # their quality
junk = rng.normal(-3, 0.5, size=800)
continents = {"ordinary": papers, "stronger": papers + 1, "flooding": np.append(papers, junk)}
bars = [np.quantile(quality, 0.75) for quality in continents.values()]

# %% tags=["hide-input"]
outcome = pd.DataFrame(index=continents)
outcome["submitted"] = [len(quality) for quality in continents.values()]
outcome["quality needed"] = bars
outcome["accepted"] = [np.sum(q >= bar) for q, bar in zip(continents.values(), bars, strict=True)]
table(outcome, ".1f")

# %% [markdown]
# The same paper now meets three different bars. One of quality 1 is accepted from the ordinary
# continent and rejected from the stronger one, whose authors are punished for having good
# neighbours. The flooding continent gets five times as many places, enough for nearly all of its
# real papers and a good deal of junk. Independence forbids a difference that we wanted, and it can
# be gamed by anyone who controls the pool.

# %% [markdown]
# ## Objection 4: it is too weak
#
# In an election, women and men who stand win equally often. Independence holds. But we proved that
# the winners mirror the candidates, so if few women stand, few are elected.

# %% tags=["hide-input"]
election = pd.DataFrame({"candidates": [900, 100], "elected": [180, 20]}, index=["men", "women"])
election["win rate"] = election.elected / election.candidates
election["share of the seats"] = election.elected / election.elected.sum()
table(election, ".0%")

# %% [markdown] tags=["same-slide"]
# Whatever kept women from standing happened before the decision, and independence does not see it.
# The last two objections have one root: the criterion takes the pool of applicants as given.

# %% [markdown]
# ## The four objections, live
#
# Each scene below has one slider, and a rule that satisfies independence exactly wherever you put
# it. The middle panel is all that an audit of independence sees. The right panel is what it misses.
#
# **Predict.** In scene 3, how many junk papers must the flooding continent add to get all of its
# 100 good papers accepted?
#
# **Try.** In each scene, move the slider from end to end and watch the filled area. Find the one
# position at which the two right-hand bars are equal. What is special about it?

# %% tags=["hide-input"]
from course_kit.demos.objections import ObjectionsDemo

ObjectionsDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# The conference takes a quarter, so every four junk papers buy one more place. The continent starts
# with 50 places, and 200 junk papers buy the other 50. Beyond that, weak papers get in, while the
# ordinary continent still loses half of its good ones.
#
# In these scenes the right-hand bars agree only where the two pools are alike *and* are read with
# equal care. There independence is harmless, and also unnecessary. It matters when the pools
# differ, and then one has to decide whether the difference is an injustice to correct or a fact to
# respect. No formula decides that.
#
# Lesson 04 answers the first three objections by bringing $Y$ back. The fourth will stay with us.
#
# </details>

# %% [markdown]
# ## Is the gap real?
#
# A gap is computed from a sample, so it is noisy. To see how noisy, audit a rule that we *know* is
# independent: a lottery that gives each of 123 Blue and 77 Orange applicants a chance of 30%.

# %%
rng = np.random.default_rng(0)
for year in range(1, 6):
    blue, orange = rng.random(123) < 0.3, rng.random(77) < 0.3  # the decisions
    print(f"year {year}:  Blue − Orange {blue.mean() - orange.mean():+6.1%}")

# %% [markdown] tags=["same-slide"]
# Chance alone makes differences of several points. A real auditor has only one sample, say the
# last year's, and must judge the noise from that. The **bootstrap** treats the sample as the
# population, draws new samples from it with replacement, and recomputes the difference each time.
# The middle 95% of the results is the interval.


# %% tags=["slide"]
def resampled_differences(blue, orange):
    """Return the difference in acceptance rates, Blue − Orange, in 2,000 resamples."""
    again = [rng.choice(decisions, (2000, len(decisions))) for decisions in (blue, orange)]
    return again[0].mean(axis=1) - again[1].mean(axis=1)


differences = resampled_differences(blue, orange)
low, high = np.quantile(differences, [0.025, 0.975])

# %% tags=["hide-input"]
print(f"95% interval for Blue − Orange: {low:+.1%} to {high:+.1%}")

# %% [markdown] tags=["same-slide"]
# The interval holds 0, so this sample gives no evidence against independence. It does not prove
# independence either: it also holds differences of more than ten points. Two hundred people are too
# few to tell.
#
# Why did we use the *signed* difference, and not the gap, its absolute value? Repeat the audit on
# 50 fresh lotteries, and draw both kinds of interval.


# %% tags=["slide"]
def both_intervals():
    """Audit a new lottery; return intervals for the signed difference and for the gap."""
    differences = resampled_differences(rng.random(123) < 0.3, rng.random(77) < 0.3)
    return np.quantile([differences, abs(differences)], [0.025, 0.975], axis=1).T


signed, unsigned = np.stack([both_intervals() for _ in range(50)], axis=1)

# %% tags=["hide-input"]
for name, intervals in [("signed difference", signed), ("gap", unsigned)]:
    holds_zero = (intervals[:, 0] <= 0) & (intervals[:, 1] >= 0)
    print(f"{name:17}  {holds_zero.sum():2} of 50 intervals hold the true value, 0")
print(f"the lowest end of any interval for the gap is {unsigned.min():.2%}")

# %% tags=["slide", "hide-input"]
fig, axes = figure(2)
for ax, intervals, title in zip(axes, [signed, unsigned], ["Blue − Orange", "Gap"], strict=True):
    misses = (intervals[:, 0] > 0) | (intervals[:, 1] < 0)
    for which, colour, width, label in [(~misses, GREY, 1, "holds 0"), (misses, RED, 3, "misses")]:
        ax.vlines(np.flatnonzero(which) + 1, *intervals[which].T, colour, lw=width, label=label)
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.set(title=title, xlabel="audit", ylabel="95% interval", ylim=(-0.45, 0.45))
    ax.legend(loc="lower right", ncols=2)
    percent(ax.yaxis)
show(fig, "Most intervals for the signed difference cross zero. Those for the gap stay above it.")

# %% [markdown]
# The signed intervals do about what they promise. The intervals for the gap miss every time, if
# often by a hair, and so would convict a fair lottery. The reason is that **a gap is never
# negative**. Taking the absolute value folds the resamples at 0, so 0 is the very edge of their
# range. Cutting off the lowest 2.5% cuts it off, unless that many resamples are *exact ties*.
#
# How often two rates tie depends on the sizes of the groups. Let us try three pairs of sizes, with
# 1,000 audits each.


# %%
def audit_lotteries(n_blue, n_orange):
    """Return the share of tied resamples, and how often each kind of interval holds 0."""
    sizes = np.array([n_blue, n_orange])[:, None, None]
    seen = rng.binomial(sizes, 0.3, (2, 1000, 1)) / sizes  # the two rates in each audit
    again = rng.binomial(sizes, seen, (2, 1000, 2000)) / sizes  # and in each of its resamples
    differences = again[0] - again[1]
    low, high = np.quantile(differences, [0.025, 0.975], axis=1)
    lowest_gap = np.quantile(abs(differences), 0.025, axis=1)
    return np.mean(differences == 0), np.mean(lowest_gap == 0), np.mean((low <= 0) & (high >= 0))


# %% tags=["slide", "hide-input"]
audits = {
    f"{a:,} and {b:,}": audit_lotteries(a, b) for a, b in [(123, 77), (100, 100), (1000, 1000)]
}
columns = ["resamples that tie", "gap's interval holds 0", "signed interval holds 0"]
table(pd.DataFrame(audits, columns).T.rename_axis("group sizes"), ".1%")

# %% [markdown] tags=["same-slide"]
# With 123 and 77 people, two rates can be equal only at 0% or 100%, and no interval holds 0. With
# 100 and 100, ties are common, and about four intervals in five hold it. With 1,000 and 1,000, an
# exact tie is unlikely again, and about one in a hundred does. So more data does not mend the gap's
# interval, and its verdict turns on an accident of arithmetic. The signed interval is near its 95%
# in all three.

# %% [markdown]
# The fold has another effect. A measured gap is too large on average when the true one is near 0,
# because noise in either direction adds to it. So report the gap, but put the interval on a signed
# difference.
#
# `difference_interval` does that. Instead of resampling rows it draws each rate from the Beta
# distribution that its counts suggest, which is faster and copes with tiny groups. Here it is on
# our office, with `None` for the unused $Y$.

# %%
interval = difference_interval(None, accepted, group, "Blue", "Orange")
print(f"Blue − Orange, with its 95% interval: {interval:.1%}")

# %% [markdown] tags=["same-slide"]
# That is far from 0: the office's gap is real. The next lesson closes it.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. A school admits 50 Blue and 50 Orange students. Does it satisfy independence?
# </summary>
#
# Only if the groups sent equally many applications. Independence asks for equal *rates*. With 600
# Blue and 400 Orange applicants, it would mean 60 and 40.
#
# </details>
#
# <details><summary>2. A group is 10% of the applicants. Its base rate is 20%, against 50% for the
# rest. What is the best accuracy that an independent rule can have?</summary>
#
# 97%, since the least error is $0.1 \cdot (0.5 - 0.2)$. That looks cheap, but all the errors fall
# in the small group, where 30% of the decisions are wrong.
#
# </details>
#
# <details><summary>3. A rule satisfies independence for sex, and also for ethnicity. Does it for
# their combinations?</summary>
#
# Not necessarily. With four equally large combinations, accept all the women of one ethnicity and
# all the men of the other. Each sex and each ethnicity has the rate 50%, and two combinations have
# 0%. To find this, audit with the combination as $A$.
#
# </details>

# %% [markdown]
# ## Recap
#
# - **Independence**, $R \perp A$, means equal acceptance rates: the accepted mirror the applicants.
#   It needs no labels, so biased labels cannot fool it.
# - With unequal base rates it forbids $R = Y$, and forces an error of at least
#   $\min(\pi_a, \pi_b) \, |p_a - p_b|$.
# - It does not ask who is accepted, so a lottery in one group satisfies it. It takes the pool as
#   given, which makes it too strong for the conference and too weak for the election.
# - Put an interval on the signed difference, not on the gap.

# %% [markdown]
# ## Sources and further reading
#
# The criterion and the four objections follow lecture 6 of Christoph Lampert's *Statistical Machine
# Learning* (IST Austria, 2020/21). The numerical examples and the section on intervals are ours.
#
# **The code** of the gap is in `course_lib/fairness/rates.py`, and that of the intervals in
# `course_lib/fairness/intervals.py`. Run `difference_interval??` in a cell to read it.

# %% [markdown]
# - Barocas, Hardt and Narayanan, *Fairness and Machine Learning: Limitations and Opportunities*
#   (2023). The textbook for Part I, free to read online. Chapter 3 sets out the criteria.
# - Zhao and Gordon, *Inherent Tradeoffs in Learning Fair Representations* (2022). Objection 1 as a
#   theorem: a lower bound on the groups' errors, and a linear programme for more than two groups.
# - Lum, Zhang and Bower, *De-biasing "bias" measurement* (2022). Many measures of disparity are
#   themselves biased estimators, above all with small groups. It offers a corrected one.
# - Watkins, McKenna and Chen, *The four-fifths rule is not disparate impact* (2022). What is lost
#   when one legal rule of thumb becomes a number in a software package.
#
# **Practise:** [sheet 02](../exercises/02_independence.ipynb).
# **Next:** [03 · Enforcing independence](03_enforcing_independence.ipynb).
