# %% [markdown]
# # 01 · Bias and unawareness
#
# A graduate school wants a model to read its applications. To keep the model fair, it deletes the
# column that says which group each applicant belongs to. **Can a model discriminate by something
# it has never been told?** It can, and it can pass its tests while doing so.
#
# By the end you can
#
# - tell bias in a data set from unfairness in a decision, and individual from group fairness;
# - describe a decision problem by its $X$, $A$, $Y$ and $R$;
# - explain why a test set does not reveal biased labels;
# - show that a model recovers a hidden attribute from proxies, and measure how well.
#
# *About 45 minutes.*

# %% [markdown]
# ## Two real systems
#
# **Who gets training?** In 2018 Austria's public employment service, the AMS, announced a model of
# each job seeker's chance of finding work. From 2020 it was to help decide who gets funded
# training: the money would go mainly to people with middling chances, as those with high chances
# need little help and those with low chances were expected to gain little.
#
# The inputs were age, citizenship, gender, education, care duties, health, work history, past
# contacts with the AMS, and location. Being a woman, being over 50 or having a disability lowered
# the score. One can reply that the model only describes the labour market as it is. But a
# description of past discrimination, used to hand out support, may prolong it.
#
# After protests, the data-protection authority halted the system in August 2020. Years of appeals
# followed, and a court set the ban aside in 2025. The legal question was data protection. Whether
# the model is *fair* is another one.

# %% [markdown]
# **Who is a risk?** COMPAS is a commercial score that courts in the United States use to estimate
# whether a defendant will offend again. It is built on 137 questions about criminal history,
# family, drugs, housing, education, personality and more. Exactly which answers enter the score,
# and how, is not public. Race is *not* one of the questions.
#
# Yet in 2016 the newsroom ProPublica reported that, among defendants who were not arrested again,
# Black people had been rated medium or high risk almost twice as often as white people. The
# vendor, Northpointe, disputed the analysis: such a rating, it said, is about equally reliable in
# both groups. We will check both claims in lessons 04 and 05.
#
# One system used a sensitive attribute openly and the other left it out. Both were accused of
# discrimination. So the list of inputs is not the whole story.

# %% [markdown]
# ## Bias and fairness
#
# The word **bias** often means that some people are represented out of proportion, in a data set or
# in what a system shows.
#
# - *Image search.* In a study of 2015, 11% of the people in the top results for "CEO" were women,
#   against 27% of chief executives in the United States.
# - *Faces.* In 2018, two standard benchmarks held 80% and 86% lighter-skinned people. Commercial
#   gender classifiers erred on up to 35% of darker-skinned women, and under 1% of lighter-skinned
#   men.
# - *Translation.* Turkish has one pronoun, *o*, for "he" and "she". In 2017 a popular translator
#   made it "he" for a doctor and "she" for a nurse.
#
# These are real harms, but the right proportion is open to argument: should the search show 27%
# women, or 50%?

# %% [markdown]
# **Fairness**, in this course, is narrower: a formal property of *decisions* about people, which
# we can state as an equation and check on data. There are two families.
#
# **Individual fairness** asks that similar people be treated similarly. Few would object, but it
# needs a measure of similarity. Is a good grade from a poor school similar to a top grade from a
# rich one? The hard question has only moved into the measure.
#
# **Group fairness** divides people by an attribute, such as sex or ethnicity, and asks that some
# statistic of the decisions be equal between the groups. That can be checked by counting, though it
# promises nothing to any one person. This course is mostly about groups. Lessons 02 to 05 ask
# *which* statistic should be equal, and lesson 15 returns to individuals.

# %% [markdown]
# ## The admissions office
#
# One example runs through Part I. A graduate school has applicants from two invented groups, Blue
# and Orange. Each step on the way to an offer can treat them differently.
#
# | Step | How bias can enter |
# |:--|:--|
# | Letters of reference | Equal students are "brilliant" in one group, "diligent" in the other. |
# | Pre-filtering | Only degrees from well-known universities get through. |
# | Scoring the file | Readers judge familiar careers better than unfamiliar ones. |
# | Interview | Interviewers warm to people like themselves. |
# | Offer | Close cases go to whoever seems the "better fit". |
#
# Nobody in this chain needs to mean harm, and the archive records only where it ended.

# %% [markdown] tags=["slide"]
# Four random variables describe an applicant:
#
# - $X$, the **input**: everything in the file, here grades, a test and letters;
# - $A$, the **sensitive attribute**: Blue or Orange;
# - $Y$, the **true outcome**: 1 if the applicant is qualified, that is, would do well;
# - $R$, the **decision**: 1 for an offer, and 0 for a rejection.
#
# The school would like to learn $Y$ from $X$. But it does not have $Y$: it never finds out how the
# rejected would have done. What it has is a fifth variable, $H$, the **historical decision** of
# its committee. So it trains on $H$, and hopes that $H$ is close to $Y$.
#
# To see what that hope is worth, we need a world in which $Y$ is known. We simulate one.

# %% [markdown]
# Each simulated applicant has a true quality, drawn from a standard normal distribution, and is
# qualified if it is above 0. Grades, test and letters are that quality plus noise. In this lesson
# **the two groups are equally good**. But the committee, which sees quality almost exactly, set the
# bar at 0 for Blue and at 1 for Orange. We call that difference the *historical bias*. In the
# table, `qualified` is $Y$ and `admitted_before` is $H$.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from course_lib.datasets import adult_features, load_adult, simulate_applicants
from course_lib.plots import GREY, figure, percent, show, table
from course_lib.progress import progress

# %%
people = simulate_applicants(15_000, historical_bias=1, proxy_strength=0.9, preparation_gap=0)
people["orange"] = 1 * (people.group == "Orange")
past, new = people[:5000], people[5000:]

# %% tags=["hide-input"]
table(new.groupby("group")[["qualified", "admitted_before"]].mean(), ".1%")

# %% [markdown]
# ## A biased model tests well
#
# We do what any careful engineer would: fit logistic regression to the 5,000 past cases, and test
# it on 10,000 others. This first, **aware** model is told the group. The engineer's **measured
# accuracy** is $P(R = H)$. We can also compute the **true accuracy**, $P(R = Y)$.

# %%
merit = ["grades", "test", "letters"]
aware = LogisticRegression().fit(past[[*merit, "orange"]], past.admitted_before)
accepted = aware.predict(new[[*merit, "orange"]])
measured, true = np.mean(accepted == new.admitted_before), np.mean(accepted == new.qualified)

# %% tags=["hide-input"]
print(f"measured accuracy {measured:.0%}")
print(f"true accuracy     {true:.0%}")
for a in ["Blue", "Orange"]:
    print(f"{a:6} accepted   {accepted[new.group == a].mean():.0%}")

# %% [markdown]
# The model accepts about half of Blue and about one Orange applicant in seven. It has learned the
# committee's double standard, and the test approves. This is **dataset bias**: the test labels
# come from the same committee as the training labels, so when the model rejects a qualified Orange
# applicant, the test usually counts that as *correct*.

# %%
wronged = (new.group == "Orange") & (new.qualified == 1) & (accepted == 0)
unnoticed = wronged & (new.admitted_before == 0)

# %% tags=["hide-input"]
print(f"qualified Orange applicants rejected   {wronged.sum():,}")
print(f"of these, counted as correct           {unnoticed.sum():,}")

# %% [markdown] tags=["same-slide"]
# Holding out data protects against overfitting. It does not protect against wrong labels, and more
# data from the same committee will not either.

# %% [markdown]
# ## Fairness through unawareness
#
# The obvious repair is to hide $A$ from the model. This is **fairness through unawareness**, and
# many laws demand it: a lender or an employer may not base a decision on sex or ethnicity.
#
# But a file is full of **proxies**, features that carry information about $A$: a first name, a
# photograph, a career break, the research area, the pronouns in a letter. Our applicants have one
# column, `proxy`, that stands for all of these. It says nothing about quality. At strength 0 it is
# noise, and at strength 1 it gives the group away.
#
# **Predict.** As the committee grows more biased, does measured accuracy fall? And with the group
# hidden, will the model use a column that says nothing about quality?
#
# **Try.** Move the bias from 0 to 1.5 and watch both accuracies. Reset, hide the group, and then
# raise the proxy's strength slowly.

# %% tags=["hide-input"]
from course_kit.demos.historical_bias import HistoricalBiasDemo

HistoricalBiasDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# More bias pushes Orange's curve to the right: an Orange applicant has to be better to have the
# same chance. True accuracy falls, but measured accuracy *rises* a little, because a committee that
# rejects nearly all of a group is easy to predict.
#
# With the group hidden and no proxy, the curves coincide, up to noise. Unawareness has removed the
# difference, though not the damage: the model now sets too high a bar for everyone. As the proxy
# grows stronger the curves part again, and at strength 1 we are back where we started.
#
# Notice, too, that measured accuracy climbs as the curves part. An engineer who picks features by
# test accuracy will *choose* the proxy, without ever looking at a group.
#
# </details>

# %% [markdown]
# ### Why the model finds the proxy
#
# Split the file into the merits $M$ and the proxy $Z$. A model trained on $H$ estimates
#
# $$
# \begin{aligned}
# P(H=1 \mid M, Z)
#   &= \sum_a P(A=a \mid M, Z) \; P(H=1 \mid M, Z, A=a) && \text{total probability} \\
#   &= \sum_a P(A=a \mid M, Z) \; P(H=1 \mid M, A=a) && Z \text{ only hints at } A.
# \end{aligned}
# $$
#
# Read the last line as a recipe: **guess the group, then apply that group's standard**. If the
# file reveals nothing, the guess is the same for everyone and the two standards are averaged. If
# it reveals the group, one term is left, and that term is the aware model.
#
# Nobody programs this recipe. It is simply the best prediction of $H$, so a flexible learner
# with enough data approaches it.

# %% [markdown]
# Let us check. We follow the recipe by hand, at proxy strength 0.9, and compare it with a model
# that was never shown the group.

# %%
file = [*merit, "proxy"]
unaware = LogisticRegression().fit(past[file], past.admitted_before)

guess = LogisticRegression().fit(past[file], past.orange).predict_proba(new[file])
standard = [aware.predict_proba(new[merit].assign(orange=a))[:, 1] for a in (0, 1)]
recipe = guess[:, 0] * standard[0] + guess[:, 1] * standard[1]

# %% tags=["hide-input"]
offers = unaware.predict(new[file])
print(f"same decision as the recipe {np.mean(offers == (recipe > 0.5)):.0%}")
for a in ["Blue", "Orange"]:
    print(f"{a:6} accepted             {offers[new.group == a].mean():.0%}")

# %% [markdown] tags=["same-slide"]
# They agree on all but a few applicants in a hundred, although a linear model can only approximate
# the recipe. Most of the difference between the groups has survived.

# %% [markdown]
# ## Real proxies
#
# We built that proxy ourselves. Are real ones as strong? The **Adult** data describe 48,842 people
# in a United States census survey of 1994, and the label says who earned more than 50,000 dollars
# a year. Imagine a lender who accepts everyone predicted to earn that much.
#
# The survey records sex as female or male. The label is an outcome of that year's labour market,
# with an arbitrary cut-off. It is not a measure of merit, and here no simulation can tell us the
# truth behind it.

# %% tags=["hide-input"]
adult = load_adult()
X, y, male = adult_features(adult), adult.high_income, adult.sex == "Male"
train, test = adult.split == "train", adult.split == "test"

table(adult.groupby("sex", observed=True).high_income.mean(), ".1%")

# %% [markdown]
# We fit two models to whatever columns we allow. One predicts income; its **gap** is the acceptance
# rate of men minus that of women. The other tries to recover sex. Its AUC is the chance that it
# ranks a random man above a random woman: 0.5 is guessing, and 1 is certainty.


# %%
def audit(hidden):
    """Return the accuracy, the gap and the AUC for sex, without the `hidden` columns."""
    allowed = X.loc[:, ~X.columns.str.startswith(tuple(hidden))]
    model = LogisticRegression(solver="newton-cholesky")
    r = model.fit(allowed[train], y[train]).predict(allowed[test])
    guess = model.fit(allowed[train], male[train]).decision_function(allowed[test])
    return {
        "accuracy": np.mean(r == y[test]),
        "gap": r[male[test]].mean() - r[~male[test]].mean(),
        "AUC for sex": roc_auc_score(male[test], guess),
    }


# %% tags=["slide", "hide-input"]
results = {"all columns": audit([]), "without sex": audit(["sex"])}
table(pd.DataFrame(results).T, {"accuracy": ".1%", "gap": ".1%", "AUC for sex": ".2f"})

# %% [markdown] tags=["same-slide"]
# Hiding `sex` takes the gap from 17.6 points to 16.9. The model hardly misses the column, because
# the others predict it with an AUC of 0.93. One culprit is easy to find:

# %% tags=["hide-input"]
table(pd.crosstab(adult.sex, adult.relationship).rename_axis(columns=None))

# %% [markdown]
# "Husband" and "Wife" give the answer away. Why not delete that column too, and then the next
# suspect, and the next?

# %% tags=["hide-input"]
hidden = ["sex"]
for column in progress(["relationship", "marital_status", "occupation"], "Fitting"):
    hidden.append(column)
    results[f"… and {column}"] = audit(hidden)
steps = pd.DataFrame(results).T
table(steps, {"accuracy": ".1%", "gap": ".1%", "AUC for sex": ".2f"})

# %% tags=["slide", "hide-input"]
fig, (left, right) = figure(2)
left.barh(steps.index, steps["AUC for sex"] - 0.5, 0.6, left=0.5, color=GREY)
left.set(title="Sex can still be guessed", xlabel="AUC (0.5 is guessing)", xlim=(0.5, 1))
right.barh(steps.index, steps.gap, 0.6, color=GREY)
right.set(title="The gap remains", xlabel="men minus women")
right.set_xticks([0, 0.1, 0.2])
percent(right.xaxis)
left.invert_yaxis()
right.invert_yaxis()
show(fig, "As columns are deleted the AUC for sex falls steadily. The gap rises, then halves.")

# %% [markdown]
# Deleting `relationship` makes the gap *larger*: "Wife" is a proxy, but one that the model had used
# in women's favour. After four deletions about half of the gap is left, sex can still be guessed
# better than by chance, and we have lost over three points of accuracy. Information about $A$ is
# spread over many columns, and they are the useful ones.
#
# Be careful about what this shows. The labels themselves differ by sex, so an accurate model will
# have a gap, and these data cannot say how much of it is unjust. What they do show is that **hiding
# $A$ does not make decisions independent of $A$**.
#
# Note also that we needed `sex` to find that out. An office that does not record the attribute can
# only estimate its gap, under assumptions that it cannot check (task 1.7). From here on we keep
# $A$, and put conditions on the *decisions*.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. A model agrees with the committee on every test case. What is its true
# accuracy?</summary>
#
# Exactly the committee's, $P(H = Y)$, however low that is. A perfect test score means a perfect
# copy, bias included.
#
# </details>
#
# <details><summary>2. The past committee was fair, the groups are equally qualified, and the file
# holds a perfect proxy. Does the model discriminate?</summary>
#
# No. Both standards in the recipe are the same, so the guess of the group does not matter. A proxy
# is a channel: it needs a difference in the labels to carry. Try it in the demo.
#
# </details>
#
# <details><summary>3. No single column is correlated with the group. Is the group hidden?</summary>
#
# Not necessarily. Let $Z_1$ be a fair coin, and let $Z_2$ equal $Z_1$ for Blue and $1 - Z_1$ for
# Orange. Each column alone is a fair coin in both groups, but together they reveal $A$.
#
# </details>

# %% [markdown]
# ## Recap
#
# - **Bias** is imbalance in data or outputs. **Group fairness** is a checkable property of the
#   decision $R$, the attribute $A$ and the outcome $Y$.
# - A model trained on unfair decisions repeats them, and tests well, because the test labels are
#   equally unfair.
# - **Unawareness** fails when the labels differ by group and there are **proxies**: the best
#   prediction guesses the group and applies its standard. On Adult, hiding sex leaves the gap
#   nearly whole.

# %% [markdown]
# ## Sources and further reading
#
# The lesson follows lecture 6 of Christoph Lampert's *Statistical Machine Learning* (IST Austria,
# 2020/21); the simulation and the experiments on Adult are ours. The studies are by Angwin, Larson,
# Mattu and Kirchner, *Machine Bias* (ProPublica, 2016); Kay, Matuszek and Munson (2015), on image
# search; and Buolamwini and Gebru, *Gender Shades* (2018). The Adult data are by Becker and Kohavi
# (1996).
#
# **The code** of the simulation is in `course_lib/datasets/applicants.py`. Run
# `simulate_applicants??` in a cell to read it.

# %% [markdown]
# - Allhutter, Cech, Fischer, Grill and Mager, *Algorithmic Profiling of Job Seekers in Austria*
#   (2020). The AMS model, and the politics that it serves.
# - Obermeyer, Powers, Vogeli and Mullainathan, *Dissecting racial bias in an algorithm used to
#   manage the health of populations* (2019). A real $H$ in the place of $Y$: the model predicted
#   cost instead of illness, and less is spent on equally sick Black patients.
# - Gichoya and others, *AI recognition of patient race in medical imaging* (2022). Proxies that
#   nobody could list: networks read race from X-rays, even cropped and noisy ones.
# - Ding, Hardt, Miller and Schmidt, *Retiring Adult* (2021). The quirks of the Adult data, and
#   newer census tables to use in its place.
#
# **Practise:** [sheet 01](../exercises/01_bias_and_unawareness.ipynb).
# **Next:** [02 · Independence](02_independence.ipynb).
