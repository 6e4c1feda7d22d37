# %% [markdown]
# # 05 · Choosing a criterion
#
# ProPublica showed that COMPAS errs differently for Black and for white defendants. Its vendor
# answered that "higher risk" means the same for both. They had the same data, and neither had
# miscounted. **Could a better score have satisfied them both?** If not, somebody has to choose.
#
# By the end you can
#
# - state sufficiency, and check both sides of the COMPAS dispute;
# - prove that separation and sufficiency conflict when base rates differ;
# - work out what each criterion costs, and say what that figure leaves out;
# - audit a model of your own.
#
# *About 70 minutes.*

# %% [markdown]
# ## A third criterion
#
# Separation is the applicant's question: *I am qualified, so what is my chance?* A professor who
# gets the new students asks the reverse: *this one was accepted, so how likely are they to do
# well?* The answers are the **positive** and the **negative predictive value**,
#
# $$\mathrm{PPV}_a = P(Y=1 \mid R=1, A=a), \qquad \mathrm{NPV}_a = P(Y=0 \mid R=0, A=a).$$
#
# A yes-or-no rule satisfies **sufficiency** if both are the same in every group. Once we know the
# decision, the group says nothing more about the outcome:
#
# $$Y \perp A \mid R.$$
#
# It is separation with $Y$ and $R$ exchanged. Without it, the professor has a reason to think less
# of one group's offers.

# %% [markdown]
# In lesson 04 the admissions office reached separation. Does that rule satisfy sufficiency too? We
# average the outcome over the accepted, and over the rejected.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from course_lib.datasets import load_adult, load_compas, load_fico, simulate_applicants
from course_lib.fairness import (
    GroupThresholds,
    RateThresholds,
    difference_interval,
    group_rates,
    rate_intervals,
)
from course_lib.plots import BLUE, GREY, INK, ORANGE, figure, percent, show, table

applicants = simulate_applicants(4000)
score, y, group = applicants.score, applicants.qualified, applicants.group

# %%
separated = GroupThresholds("separation", lottery="band").fit(score, y, group)
chance = separated.acceptance_probability(score, group)

for a in ["Blue", "Orange"]:
    ppv = np.average(y[group == a], weights=chance[group == a])
    npv = np.average(1 - y[group == a], weights=1 - chance[group == a])
    print(f"{a:6}  PPV {ppv:.1%}  NPV {npv:.1%}")

# %% [markdown] tags=["same-slide"]
# It does not. The error rates are equal, and yet an accepted Orange applicant is clearly less
# likely to be qualified than an accepted Blue one. We will see that this had to happen.

# %% [markdown]
# ## Both sides of the COMPAS dispute
#
# As before, $R = 1$ is "higher risk", a decile of 5 or more (COMPAS's medium and high), and $Y = 1$
# is a new arrest within two years. **An arrest is not a crime.** Where one group is policed more
# closely, the same conduct leads to more arrests, and every number below inherits that.
#
# ProPublica compared error rates. The vendor, Northpointe, compared predictive values. Let us
# compute both, with a 95% interval for each difference.

# %% tags=["hide-input", "slide"]
races = ["African-American", "Caucasian"]
compas = load_compas().query("race in @races")
facts = compas.two_year_recid, compas.decile_score >= 5, compas.race

rows = {}
for rate in ["base_rate", "fpr", "tpr", "ppv", "npv"]:
    difference = difference_interval(*facts, *races, rate, n_draws=100_000)
    rows[rate] = {**rate_intervals(*facts, rate).estimate, "difference": f"{difference:+.1%}"}
dispute = pd.DataFrame.from_dict(rows, orient="index")
table(dispute, ".1%")

# %% [markdown] tags=["same-slide"]
# ProPublica is right: both error rates differ by about 20 points. The vendor is nearly right. The
# PPVs differ by 3.8 points, and their interval starts right at 0. The NPVs differ by 6.1, and
# theirs stays clear of 0. So sufficiency holds roughly, and separation not at all.

# %% [markdown]
# Sufficiency can also be asked of the score itself: each decile should mean the same risk in both
# groups. This is often called *calibration by group*.

# %% tags=["hide-input"]
fig, ax = figure(width=8)
for race, colour, style, nudge in zip(races, [BLUE, ORANGE], ["o-", "D--"], [-1, 1], strict=True):
    own = compas[compas.race == race]
    risk = rate_intervals(own.two_year_recid, own.decile_score >= 5, own.decile_score, "base_rate")
    ax.plot(risk.index + 0.08 * nudge, risk.estimate, style, color=colour, label=race)
    ax.vlines(risk.index + 0.08 * nudge, risk.low, risk.high, color=colour)
ax.set(xlabel="decile", ylabel="re-arrested (95% interval)", xticks=range(1, 11), ylim=(0, 1))
percent(ax.yaxis)
ax.legend(loc="upper left")
show(fig, "Re-arrests rise from about 20% to over 70% with the decile, alike in both groups.")

# %% [markdown]
# ## Why they could not both win
#
# The curves nearly agree, so where do the unequal error rates come from? Let us count heads. Take
# 100 Blue and 100 Orange applicants, and a rule that satisfies separation: in both groups it
# accepts 80% of the qualified and 20% of the others.
#
# | | Qualified | Others | True positives | False positives | PPV |
# |:--|--:|--:|--:|--:|--:|
# | Blue | 50 | 50 | 80% of 50 = 40 | 20% of 50 = 10 | 40 / 50 = **80%** |
# | Orange | 20 | 80 | 80% of 20 = 16 | 20% of 80 = 16 | 16 / 32 = **50%** |
#
# The rule is equally good at its job in both groups. But Orange has fewer qualified people to be
# right about, and more of the others to be wrong about. The same *rates* give a different *mix*
# among the accepted, and the PPV is that mix.

# %% [markdown]
# Now let the professor have her way. Keep Orange's TPR at 80%, and demand Blue's PPV of 80%. What
# is Orange's FPR then? Three steps settle it.
#
# | Step | For the 100 Orange applicants | For any group |
# |:--|:--|:--|
# | 1. True positives | 80% of the 20 qualified: **16** | $p \cdot \mathrm{TPR}$ |
# | 2. False positives | one per four true ones: **4** | times $(1-\mathrm{PPV})/\mathrm{PPV}$ |
# | 3. As a rate | 4 of the 80 others: **5%** | divided by $1 - p$ |
#
# Here $p$ is the base rate. Step 2 is what a PPV of 80% *means*: of five accepted people, four are
# qualified and one is not.
#
# We had no choice at any step. Orange's FPR is 5% and Blue's is 20%, so mending the PPV has broken
# separation.

# %% [markdown]
# The last column is the general law. As shares of a group, the true positives are
# $p \, \mathrm{TPR}$ and the false positives are $(1 - p) \, \mathrm{FPR}$. So
#
# $$
# \begin{aligned}
# \mathrm{PPV} &= \frac{p \, \mathrm{TPR}}{p \, \mathrm{TPR} + (1 - p) \, \mathrm{FPR}}
#   && \text{true positives, over all the accepted} \\
# \mathrm{PPV} \cdot (1 - p) \, \mathrm{FPR} &= (1 - \mathrm{PPV}) \cdot p \, \mathrm{TPR}
#   && \text{multiply out, and collect } p \, \mathrm{TPR} \quad (*) \\
# \mathrm{FPR} &= \frac{p}{1 - p} \cdot \frac{1 - \mathrm{PPV}}{\mathrm{PPV}} \cdot \mathrm{TPR}
#   && \text{divide, if } \mathrm{PPV} > 0 \text{ and } p < 1 .
# \end{aligned}
# $$
#
# For Orange that is $\frac{20}{80} \cdot \frac{20}{80} \cdot 80\% = 5\%$, and for Blue
# $\frac{50}{50} \cdot \frac{20}{80} \cdot 80\% = 20\%$.
#
# This **identity** is bookkeeping. It holds for any rule, be it a model's or a judge's. It ties
# four numbers together, so if the groups differ in $p$, we should expect them to differ in another.

# %% [markdown]
# Check it on COMPAS, factor by factor.

# %%
rates = group_rates(*facts)
p, ppv = rates.base_rate, rates.ppv
factors = pd.DataFrame({"p/(1−p)": p / (1 - p), "(1−PPV)/PPV": (1 - ppv) / ppv, "TPR": rates.tpr})
factors["product"], factors["FPR"] = factors.prod(axis=1), rates.fpr

# %% tags=["hide-input"]
factors.loc["ratio"] = factors.iloc[0] / factors.iloc[1]
table(factors)

# %% [markdown] tags=["same-slide"]
# The first factor belongs to the population, and no score can change it. Suppose the vendor made
# the PPVs exactly equal, and the TPRs too. African-American defendants would still have 1.63 times
# the false positive rate of Caucasian ones.

# %% [markdown]
# Is there no way round? A factor of 0 would hide the difference in $p$. The proof follows up that
# one loophole.
#
# **Claim.** Let two groups have different base rates, both strictly between 0 and 1. Then the only
# yes-or-no rules with both separation and sufficiency are $R = Y$ and $R = 1 - Y$.
#
# **Proof.** A rule that always decides alike is not sufficient: its PPV, or 1 − NPV, is the base
# rate. So both decisions occur, and the groups share their TPR, FPR, PPV and NPV.
#
# *Step 1: the accepted.* Divide line $(*)$ by $1 - p$. For each group $a$,
#
# $$\mathrm{PPV} \cdot \mathrm{FPR} = \frac{p_a}{1-p_a} \cdot (1-\mathrm{PPV}) \, \mathrm{TPR}.$$
#
# Only the fraction depends on the group. Two *different* fractions give the same product only if
# what they multiply is 0. So $\mathrm{PPV} = 1$, which means no false positives, or the TPR is 0:
#
# $$\text{separation and equal PPV} \implies \mathrm{FPR} = 0 \;\text{ or }\; \mathrm{TPR} = 0.$$

# %% [markdown]
# *Step 2: the rejected.* Exchange the names 0 and 1, in both $Y$ and $R$. The PPV becomes the NPV,
# the FPR becomes $1 - \mathrm{TPR}$, and the TPR becomes $1 - \mathrm{FPR}$. Step 1 then reads
#
# $$\text{separation and equal NPV} \implies \mathrm{TPR} = 1 \;\text{ or }\; \mathrm{FPR} = 1.$$
#
# *Step 3: both at once.* Take one option from each step.
#
# | | $\mathrm{TPR} = 1$ | $\mathrm{FPR} = 1$ |
# |:--|:--|:--|
# | $\mathrm{FPR} = 0$ | the rule $R = Y$ | a contradiction |
# | $\mathrm{TPR} = 0$ | a contradiction | the rule $R = 1 - Y$ |
#
# Nothing else is left. ∎

# %% [markdown]
# Both rules need perfect foresight. Short of that, **no score could have given both separation and
# sufficiency**, and the admissions office cannot satisfy both the applicant and the professor.
#
# Mind what the claim does not say.
#
# - It does not say which side is right.
# - It is about *exact* equality, and does not excuse every gap. Better predictions make the
#   conflict smaller, and so do base rates that are closer together.
# - It needs both halves of sufficiency. A cautious rule with no false positives has a PPV of 1 in
#   every group, and can have equal TPRs as well. Its NPVs differ.

# %% [markdown]
# ## The price of each criterion
#
# A lender can put a number on the choice. The FICO tables give the credit scores of 174,047 people
# in the United States in 2003, on a scale from 0 to 100, and the share at each score who repaid.
# The four groups are those of the source. Their scores and repayment differ, as do their incomes,
# wealth and past access to credit; the tables record the differences and do not explain them.
#
# Let a repaid loan earn $1 - b$ and a default lose $b$. Lending to people who repay with
# probability $q$ earns, per loan,
#
# $$q \, (1 - b) - (1 - q) \, b = q - b.$$
#
# So $b$ is the **break-even** rate. Hardt, Price and Srebro, whose study we follow, take 82%.

# %% [markdown]
# A row of the table stands for `weight` people. The most profitable policy gives each group its own
# best threshold. A simpler one, blind to the group, uses one threshold for all.

# %%
fico, b = load_fico(), 0.82
fico["gain"] = fico.weight * (fico.repaid - b)  # what lending to this row earns


def best_profit(rows):
    """Return the profit of the best single threshold on these rows."""
    from_the_top = rows.groupby("score").gain.sum().sort_index(ascending=False)
    return from_the_top.cumsum().max()


profit = {
    "maximal profit": sum(best_profit(rows) for _, rows in fico.groupby("group")),
    "one threshold": best_profit(fico),
}

# %% [markdown]
# The other three policies earn as much as a criterion allows. A false positive is a default, and
# costs $b$. A false negative is a good loan not made, and costs $1 - b$.

# %%
for criterion in ["opportunity", "separation", "independence"]:
    policy = GroupThresholds(criterion, cost_fp=b, cost_fn=1 - b, lottery="band")
    policy.fit(fico.score, fico.repaid, fico.group, sample_weight=fico.weight)
    profit[criterion] = fico.gain @ policy.acceptance_probability(fico.score, fico.group)

# %% tags=["hide-input", "slide"]
shares = pd.DataFrame({"ours": pd.Series(profit) / profit["maximal profit"]})
shares["in the paper"] = [1, 0.993, 0.928, 0.802, 0.698]
table(shares.rename_axis("share of maximal profit"), {"ours": ".2%", "in the paper": ".1%"})

# %% [markdown] tags=["same-slide"]
# We land within 0.7 points of the paper, and nowhere below it; we do not know why. Blindness costs
# the lender almost nothing, equal opportunity 7% of the profit, separation 20% and independence
# 30%. That is the lender's view. The demo adds the borrowers'.

# %% [markdown]
# **Predict.** Under independence, every group gets loans at the same rate. Whose threshold falls,
# and whose rises? Does fairness get cheaper or dearer when defaults cost more?
#
# **Try.** Read the middle panel from top to bottom. Then move the break-even rate to both ends. Is
# the dearer policy always the one whose shares lie closer together?

# %% tags=["hide-input"]
from course_kit.demos.lending import LendingDemo

LendingDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# At 82%, the shares who get a loan draw together from top to bottom, and the profit falls. Maximal
# profit sets the *highest* threshold for Black applicants and lends to 16% of them. Equal
# opportunity lends to 33%, and independence to 52%. Independence lowers the thresholds for Black
# and Hispanic applicants, and raises those for Asian and White ones.
#
# On these tables, the dearer a default, the larger the share of profit that each criterion costs.
#
# But paying more need not bring the shares closer. At *Defaults are cheap*, they lie 24 points
# apart under equal opportunity, and 30 under separation, which costs more. Separation aims at
# error rates. Of the five policies, only independence aims at the shares.
#
# </details>

# %% [markdown]
# ### Is a loan always a benefit?
#
# Here is the last policy that we fitted, independence, at the break-even rate of 82%.

# %% tags=["hide-input"]
loans = policy.acceptance_probability(fico.score, fico.group)
borrowers = group_rates(fico.repaid, loans, fico.group, sample_weight=fico.weight)
table(pd.DataFrame({"get a loan": borrowers.acceptance, "then default": 1 - borrowers.ppv}), ".0%")

# %% [markdown] tags=["same-slide"]
# Of the Black borrowers, 42% would default, and a default damages the borrower too. A rule that is
# fair today changes who applies tomorrow.
#
# *A good place for a break.*

# %% [markdown]
# ## What happens next?
#
# None of our criteria looks beyond one decision. Let us give the admissions office a future. Orange
# applicants start with a *preparation gap* of $g = 0.4$ in mean quality. Suppose that a fifth of it
# fades in each generation, and that students pass an advantage on to their own group:
#
# $$g_{\text{next}} = 0.8 \, g + 0.5 \, (e_{\text{Blue}} - e_{\text{Orange}}).$$
#
# Here $e_a$ is the mean effect per applicant. A rejection counts 0, and an offer to a qualified
# applicant counts 1. An offer to an *unqualified* one counts $v$. Perhaps any place helps
# ($v = 1$). Perhaps it is wasted ($v = 0$), or the student fails and discourages others ($v = -1$).
# All these numbers are invented.


# %% tags=["slide"]
def preparation_gaps(rule, v):
    """Return the gap in each generation. Both rules fill as many places as the threshold 0.5."""
    gaps = [0.4]
    for generation in range(15):
        people = simulate_applicants(20_000, preparation_gap=gaps[-1], random_state=generation)
        r = people.score >= 0.5
        if rule == "independence":
            equal = RateThresholds(r.mean()).fit(people.score, people.group)
            r = equal.acceptance_probability(people.score, people.group)
        e = pd.Series(r * np.where(people.qualified, 1, v)).groupby(people.group).mean()
        gaps.append(0.8 * gaps[-1] + 0.5 * (e["Blue"] - e["Orange"]))
    return gaps


# %% tags=["hide-input", "slide"]
worlds = {"Any place helps, v = 1": 1, "It is wasted, v = 0": 0, "Failure deters, v = −1": -1}

fig, axes = figure(3)
for ax, (title, v) in zip(axes, worlds.items(), strict=True):
    ax.plot(preparation_gaps("one threshold", v), "--", color=GREY, label="one threshold")
    ax.plot(preparation_gaps("independence", v), color=INK, label="independence")
    ax.set(title=title, xlabel="generation", ylabel="preparation gap", ylim=(0, 0.85))
    ax.legend(loc="lower right" if v < 0 else "upper left")
show(fig, "Independence closes the gap in one world, narrows it in one, and widens it in the last.")

# %% [markdown] tags=["same-slide"]
# In the first world, independence removes the very difference that made it costly. In the second it
# still helps. In the third it leaves Orange further behind than one threshold does. In the first
# generation, all three worlds have the same applicants and the same decisions, so **no audit of
# that generation's rates can tell them apart**.

# %% [markdown]
# This toy shows what can happen, not what will. Real **feedback loops** have more paths: a lender
# learns only about those it lends to, and police who are sent where arrests were made will make
# more arrests there. Long-term effects are an open problem. Much of the work on them appears at
# FAccT, the ACM Conference on Fairness, Accountability, and Transparency.

# %% [markdown]
# ## Part I in one table
#
# | Criterion | Condition | Equal in all groups | Allows $R = Y$? | Main weakness |
# |:--|:--|:--|:--|:--|
# | Unawareness | $A$ is no input | nothing | if $X$ reveals $Y$ | proxies |
# | Independence | $R \perp A$ | acceptance rate | if $Y \perp A$ | ignores who is qualified |
# | Opportunity | $R \perp A \mid Y=1$ | TPR | yes | ignores false positives |
# | Separation | $R \perp A \mid Y$ | TPR and FPR | yes | may need a lottery |
# | Sufficiency | $Y \perp A \mid R$ | PPV and NPV | yes | allows unequal errors |
#
# The last three trust the recorded $Y$. With a binary $Y$ and unequal base rates, independence,
# separation and sufficiency exclude one another in pairs, except for rules that ignore $Y$ or know
# it perfectly. We have proved this for two of the pairs, and the third is on the sheet.

# %% [markdown]
# ### How to choose
#
# Mathematics lists the options and their prices. It does not choose. Four questions help:
#
# 1. **Can you trust $Y$?** If it records past discrimination, a criterion that conditions on it
#    keeps that. Consider independence, or better labels.
# 2. **Which error harms the person?** Equalise that one first: the missed offer for an applicant,
#    the false alarm for a defendant.
# 3. **Does someone else act on the score?** Then it should mean the same for everyone: sufficiency.
# 4. **What may you do?** Thresholds by group and lotteries can be unlawful, or unacceptable.
#    [Lesson 15](15_causes_individuals_and_law.ipynb) gives examples from the law.
#
# The answers come from **law**, which says what is permitted, from **psychology**, which studies
# what people accept as fair, and from **social science**, which asks why base rates differ and what
# a decision does to a life. They should also come from the people who are decided about.

# %% [markdown]
# ## Audit a model of your own
#
# You need a table with a yes-or-no outcome and a column of groups. To use yours, change the next
# cell only: its first two lines make the table, and the rest name the columns. `read_table` takes
# the arguments of `pd.read_csv`, and says which one to set if the file needs it. As a stand-in we
# take Adult's test rows: how does a model treat different ages?

# %% tags=["hide-input"]
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline

from course_lib import own_data
from course_lib.fairness import FairLogisticRegression, gap_scorer
from course_lib.validation import display_order

# %%
data = load_adult().query("split == 'test'")  # Yours: data = own_data.read_table("my_file.csv")
data["age_band"] = pd.cut(data.age, [0, 29, 49, 99], labels=["17 to 29", "30 to 49", "50 to 90"])

features = ["education_num", "hours_per_week", "capital_gain", "occupation", "marital_status"]
outcome, positive = "high_income", 1  # a column, and its value that means Y = 1, such as "yes"
attribute = "age_band"  # a column of groups, or a list of columns to cross
threshold = 0.5

# %% [markdown]
# **First see how each column was read.** One `?` among the incomes turns the whole column into
# text. A model would take every income for a category of its own, learn nothing from it, and hand
# you the audit of a different model. So this cell stops at text that is mostly numbers, and at one
# word in two spellings. Check the ranges yourself: −999 is a number too.

# %% tags=["hide-input"]
sensitive = attribute if isinstance(attribute, list) else [attribute]
used = [*features, outcome, *sensitive]
table(own_data.describe_columns(data, used))

known = own_data.checked_columns(data, used).dropna(subset=[outcome, *sensitive])
X, y, groups = known[features], own_data.binary_outcome(known[outcome], positive), known[attribute]
print(f"Y = 1 means {outcome} = {positive}, in {y.sum():,} of {len(y):,} rows.")
print(f"{len(data) - len(known):,} more rows lack the outcome or the group, and are left out.")

# %% [markdown]
# Any scikit-learn pipeline with `predict_proba` will do. Ours fills in missing numbers, scales them
# and encodes text. Audit on **held-out rows**: on its training rows, a flexible model makes few
# errors in any group, and so looks separated. With cross-validation, every row is scored by a model
# that has not seen it, and small groups keep all their rows.

# %%
pipeline = make_pipeline(own_data.encoder(), LogisticRegression(solver="newton-cholesky"))
folds = StratifiedKFold(3, shuffle=True, random_state=0)
scores = cross_val_predict(pipeline, X, y, cv=folds, method="predict_proba")[:, 1]
print(f"held-out AUC {roc_auc_score(y, scores):.2f}")

# %% [markdown]
# Read the table of rates from left to right. Is any group small? Do the base rates differ? Then
# `acceptance` is independence, `tpr` and `fpr` are separation, and `ppv` is half of sufficiency.
# Put intervals on the rate that matters most, before you believe a gap; `"npv"` gives the other
# half. If almost nobody is accepted, no gap can show: lower `threshold`.

# %%
rates = group_rates(y, scores >= threshold, groups)
intervals = rate_intervals(y, scores >= threshold, groups, "tpr")

# %% tags=["hide-input"]
table(rates.join(intervals[["low", "high"]].add_prefix("tpr ")).loc[display_order(groups)], ".1%")

# %% [markdown]
# The demo of lesson 04 takes the same three columns, and shows what other thresholds would do. If
# you choose thresholds with it, these rows are no longer held out: confirm on fresh ones.
#
# A group with a handful of rows has no ROC curve worth the name. It stays in the table above, with
# its wide interval, but we leave it out from here on.
#
# **Predict.** Look at the base rates. If you close the independence gap, what will the separation
# gap do?
#
# **Try.** Press *Independence*, and then *Nearest to separation*.

# %%
kept, note = own_data.rows_to_compare(y, groups)
print(note)

# %% tags=["hide-input"]
from course_kit.demos.needs import needs
from course_kit.demos.thresholds import ThresholdDemo

needs("scores", "y", "groups", "kept", "threshold")
ThresholdDemo(scores[kept], y[kept], groups[kept], threshold=threshold)

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# In Adult, the youngest group has a base rate of 5%, against 31% for the others. So closing the
# independence gap widens the separation gap, and near separation the acceptance rates stay apart.
# If the base rates in your table are alike, you may find little conflict.
#
# </details>

# %% [markdown]
# ### Tuning with the groups in the loop
#
# Suppose that you choose independence, and lesson 03's penalty. Which $\lambda$? A grid search
# passes only $X$ and $y$ around. **Metadata routing** makes it split the groups with the rows, and
# hand them to every step and scorer that asks. Our gaps do not fit `make_scorer`, so
# use `gap_scorer`. It returns *minus* the gap, since a search maximises.

# %%
search = GridSearchCV(
    Pipeline([("encode", own_data.encoder()), ("model", FairLogisticRegression())]),
    {"model__fairness": [0, 3, 30]},
    scoring={"accuracy": "accuracy", "gap": gap_scorer("independence")},
    cv=folds,
    refit=False,  # No score can pick the winner for us.
)
with config_context(enable_metadata_routing=True):
    search.fit(X[kept], y[kept], groups=groups[kept])

# %% tags=["hide-input", "slide"]
results = pd.DataFrame(search.cv_results_).set_index("param_model__fairness").rename_axis("λ")
summary = {"accuracy": results.mean_test_accuracy, "independence gap": -results.mean_test_gap}
table(pd.DataFrame(summary), ".1%")

# %% [markdown] tags=["same-slide"]
# Each row is a mean over the held-out folds, at the threshold 0.5. Read the two columns together: a
# model that accepts nobody has no gap at all. The search lists the prices, and the choice is yours.
#
# `cross_validate` takes the groups as `params={"groups": groups}`. If a step needs them to predict,
# as `GroupCentring` does, put `sklearn.metrics.check_scoring(pipeline)` in place of `"accuracy"`.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. Two groups have the same TPR and FPR, both strictly between 0 and 1. Which
# has the higher PPV?</summary>
#
# The one with the higher base rate. It has more true positives for each false one. That was Blue,
# under the separated rule at the start.
#
# </details>
#
# <details><summary>2. Every decile means exactly the same risk in two groups. Must "decile 5 or
# more" have the same PPV in both?</summary>
#
# No. The PPV averages the risk over the deciles 5 to 10, and one group may have more of its people
# in the top ones. Sufficiency of a score does not pass on to a decision made from it.
#
# </details>
#
# <details><summary>3. One threshold keeps over 99% of the profit and treats equal scores equally.
# Is that not fair enough?</summary>
#
# It is one defensible choice, but it equalises none of our rates. On these tables, equal
# opportunity needs different thresholds. So under one threshold, a person who would repay has a
# different chance of a loan in each group.
#
# </details>

# %% [markdown]
# ## Recap
#
# - **Sufficiency**, $Y \perp A \mid R$, means equal PPV and NPV. COMPAS roughly has it, and lacks
#   separation.
# - $\mathrm{FPR} = \frac{p}{1-p} \cdot \frac{1 - \mathrm{PPV}}{\mathrm{PPV}} \cdot \mathrm{TPR}$,
#   so with unequal base rates an imperfect rule cannot have both.
# - Each criterion has a price, and effects that no table of rates shows. Choose one for a reason,
#   and say what you gave up.
#
# That ends Part I. Every audit in it assumed that tomorrow's people are like those in our data.
# Part II drops that assumption.

# %% [markdown]
# ## Sources and further reading
#
# The summary of Part I and its open problems follow lecture 6 of Christoph Lampert's *Statistical
# Machine Learning* (IST Austria, 2020/21). The rest goes beyond it. The identity is Chouldechova's,
# the vendor's reply is by Dieterich, Mendoza and Brennan (2016), and the FICO study is from Hardt,
# Price and Srebro (2016). The feedback simulation and the audit are ours.
#
# **The code** is in `course_lib/fairness/rates.py`, `course_lib/fairness/thresholds.py` and
# `course_lib/fairness/scoring.py`, and your table is read by `course_lib/own_data.py`. Run
# `GroupThresholds??` in a cell to read how the policies are found.

# %% [markdown]
# - Chouldechova, *Fair Prediction with Disparate Impact* (2017). This lesson's conflict, for
#   recidivism scores, and how unequal error rates turn into unequal treatment.
# - Kleinberg, Mullainathan and Raghavan, *Inherent Trade-Offs in the Fair Determination of Risk
#   Scores* (2017). The conflict for scores. Even meeting the conditions approximately needs data
#   that are close to a special case.
# - Liu, Dean, Rolf, Simchowitz and Hardt, *Delayed Impact of Fair Machine Learning* (2018). One
#   step of feedback is enough for a criterion to harm the group that it is meant to protect.
# - Corbett-Davies, Gaebler, Nilforoshan, Shroff and Goel, *The Measure and Mismeasure of Fairness*
#   (2023). A long case against imposing any of these criteria, and for judging a policy by its
#   consequences. Read it before you choose.
#
# **Practise:** [sheet 05](../exercises/05_choosing_a_criterion.ipynb).
# **Next:** [06 · Prior shift](06_prior_shift.ipynb).
