# %% [markdown]
# # 15 · Causes, individuals and law
#
# An Orange applicant is rejected, and writes to the school. She does not ask about its true
# positive rate. She asks: **"Was I rejected because I am Orange?"** None of our audits can answer
# her. This last lesson is about what can, and about what the law makes of our tools. It belongs to
# the optional Part IV, which goes beyond the course's two sources, and it needs only Part I.
#
# By the end you can
#
# - build two causal stories with the same audit and opposite verdicts;
# - compute a counterfactual, split a gap into paths, and say what you had to assume;
# - find the best rule that treats similar people similarly;
# - name the legal questions that a threshold per group raises in the US and the EU.
#
# *About 75 minutes.*

# %% [markdown]
# ## Two schools, one audit
#
# Half of each group is qualified, $Y = 1$. We write $A = 1$ for Orange and $A = 0$ for Blue. On the
# day of the test everyone draws their luck $L$, a whole number from 1 to 100. Being qualified is
# worth 40 marks more, and an offer needs more than 60.
#
# **At the first school, the committee takes 20 marks off every Orange file.** A qualified Blue
# applicant needs $L > 20$, and a qualified Orange one $L > 40$. Count the rest in the same way:
#
# | Chance of an offer | qualified (TPR) | not qualified (FPR) | all |
# |:--|--:|--:|--:|
# | Blue | 80% | 40% | 60% |
# | Orange | 60% | 20% | 40% |

# %% [markdown]
# **At the second, the committee never sees the group.** But its town has two districts. The West's
# teachers drill for the test, which adds 10 marks. The East's do not cover it, which costs 30.
#
# | Chance of an offer | qualified | not qualified |
# |:--|--:|--:|
# | West, either group | 90% | 50% |
# | East, either group | 50% | 10% |
#
# A quarter of Blue is born in the East, and three quarters of Orange. So Blue's TPR is
# $\tfrac34 \cdot 90\% + \tfrac14 \cdot 50\% = 80\%$, and Orange's is
# $\tfrac14 \cdot 90\% + \tfrac34 \cdot 50\% = 60\%$. The false positive rates are 40% and 20%.
#
# That is the first school's table. The two schools have the **same joint distribution** of
# $(A, Y, R)$. Independence, separation and sufficiency are properties of that distribution, so no
# amount of such data tells the schools apart. Yet at the first, the group decided some applicants'
# fate. At the second, it decided nobody's.

# %% [markdown]
# ## Structural equations
#
# To say what differs, write down how each variable is *made*. A **structural causal model** has
# **background variables**, which it leaves to chance, and an equation for each other variable.
#
# Our background is $Y$, the luck $L$, the district $D$ (1 for the East), and a four-sided die $V$.
# They are independent and uniform. A bracket is 1 if its claim is true, and 0 otherwise.
#
# $$
# \begin{aligned}
# A &:= [\, V \le 1 + 2D \,] && \text{the group} \\
# X &:= L + 40\,Y - m A + s\,(\tfrac14 - D) && \text{the test} \\
# R &:= [\, X - c A > 60 \,] && \text{the offer.}
# \end{aligned}
# $$
#
# The sign $:=$ is an assignment, as in a program: the right side causes the left. The first school
# has the committee's penalty $c = 20$, and the second has the districts' split $s = 40$. The
# third number, $m$, is what Orange loses if the town's tutors coach only Blue children.

# %% [markdown]
# There are only $2 \cdot 4 \cdot 2 \cdot 100 = 1600$ backgrounds, all equally likely. So we need no
# sample: we list them all, and run the equations from top to bottom.

# %% tags=["hide-input"]
from itertools import permutations, product

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from course_lib.datasets import load_berkeley
from course_lib.fairness.causal import counterfactual, solve
from course_lib.plots import BLUE, ORANGE, figure, percent, show, table

# %%
rows = product([0, 1], [1, 2, 3, 4], [0, 1], range(1, 101))
background = pd.DataFrame(rows, columns=["D", "V", "Y", "L"])


def story(c=0, m=0, s=0):
    return {
        "A": lambda v: 1 * (v.V <= 1 + 2 * v.D),
        "X": lambda v: v.L + 40 * v.Y - m * v.A + s * (0.25 - v.D),
        "R": lambda v: 1 * (v.X - c * v.A > 60),
    }


def run(equations, **do):
    v = background.copy()
    for name, equation in equations.items():
        v[name] = do[name] if name in do else equation(v)
    return v


# %% [markdown]
# Count the backgrounds in each of the eight cells of $(A, Y, R)$. These are whole numbers, so the
# agreement is exact.

# %%
schools = {"committee": story(c=20), "districts": story(s=40)}
cells = {name: run(model).groupby(["A", "Y", "R"]).size() for name, model in schools.items()}

# %% tags=["hide-input"]
table(pd.DataFrame(cells).T.rename(columns={0: "Blue", 1: "Orange"}, level="A"))

# %% [markdown]
# ### Seeing is not doing
#
# To *condition* on $A = 0$ is to keep the Blue rows. They differ from the others in their district
# too. To **intervene**, written $\mathrm{do}(A = 0)$, is to keep every row and replace the equation
# of $A$ by $A := 0$. Its effects follow. Its causes, such as the district, stay as they were.

# %%
for name, model in schools.items():
    actual = run(model)
    seeing = actual.R[actual.A == 0].mean() - actual.R[actual.A == 1].mean()
    doing = run(model, A=0).R.mean() - run(model, A=1).R.mean()
    print(f"{name:9}  gap seen {seeing:.0%}   effect of the group {doing:.0%}")

# %% [markdown] tags=["same-slide"]
# At the second school, $D$ is a **confounder**: a common cause of the group and the offer. It makes
# a gap where the group has no effect.

# %% [markdown]
# ## Counterfactuals
#
# Our applicant asks about herself, not about an average. She is Orange, and was rejected. Write
# $R_{A=0}$ for the decision that she *would have had* as Blue. It takes three steps.
#
# 1. **Infer** her background: keep the rows that agree with what we know of her.
# 2. **Intervene**: set $A := 0$.
# 3. **Run** the equations again, with the *same* background.
#
# Do it by hand for the first school. If she is qualified, her luck was one of 1 to 40, and as Blue
# she would have passed with 21 to 40. If not, it was one of 1 to 80, and 61 to 80 would have
# passed. That is $20 + 20$ of $40 + 80$ equally likely cases: one in three.

# %%
for name, model in schools.items():
    actual = run(model)
    like_her = (actual.A == 1) & (actual.R == 0)  # infer
    as_blue = run(model, A=0)  # intervene, and run again
    print(f"{name:9}  her chance, had she been Blue: {as_blue.R[like_her].mean():.1%}")

# %% [markdown]
# ### Counterfactual fairness
#
# A rule is **counterfactually fair** if, for every file $x$ and all groups $a$ and $b$,
#
# $$P(R_{A=b} = 1 \mid X = x, A = a) = P(R_{A=a} = 1 \mid X = x, A = a).$$
#
# Whoever you are, your chance would have been the same in another group. Our rules draw no lots,
# and here this says that no decision **flips** when we change the group.
#
# The first school fails, and the second passes. One audit, two verdicts.
#
# There is a simple way to pass: use only variables that $A$ does not affect, directly or through
# others. Dropping the column $A$ is not enough. That was unawareness, in lesson 01.

# %% [markdown]
# ## Direct and indirect paths
#
# Draw an arrow to each variable from those in its equation. In this **causal graph**, three paths
# can join the group to the offer.
#
# | Path | Its name | In our town |
# |:--|:--|:--|
# | $A \to R$ | **direct** | the committee, $c$ |
# | $A \to X \to R$ | **indirect** | the coaching, $m$ |
# | $A \leftarrow D \to X \to R$ | **confounded** | the districts, $s$ |
#
# So "had she been Blue" can mean two things. Had she been *born* Blue, she would have been coached,
# and her mark would change too. Had only her *file said* Blue, her mark would stay. The second is
# the **direct effect**: we set $A := 0$, but hold $X$ at its actual value.

# %% [markdown]
# **Predict.** Can a school have a perfect audit, and still not be counterfactually fair? Can a
# committee look at the group, and be counterfactually fair?
#
# **Try.** Each slider is a number of marks. Press the first three presets, and watch the audit
# beside the flips. Find a setting with the same audit that uses all three paths. Then let the
# committee *give* Orange 10 marks, $c = -10$: first against $m = 10$, and then against $s = 20$.

# %% tags=["hide-input"]
from course_kit.demos.causal_paths import CausalPathsDemo

CausalPathsDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# One mark is one point of chance, until a chance reaches 0 or 100%. So the audit's gap is
# $c + m + s/2$ points: $s$ counts half, as the groups' shares in the East differ by a half.
# Being born Blue is worth $c + m$, and a Blue file $c$. The audit shows only the sum.
#
# Both answers are yes. A bonus that makes up for the coaching undoes just what the group did. No
# decision flips with birth, *because* the committee looks at the group.
#
# The same bonus against the districts gives the same perfect audit. But it goes to Orange in the
# West, and not to Blue in the East. A tenth of Orange would lose an offer by being born Blue.
#
# </details>
#
# *A good place for a break.*

# %% [markdown]
# ### Berkeley again
#
# On sheet 01, Berkeley admitted a much smaller share of women than of men, who applied to
# other departments. Now we can name the paths: sex → offer, and sex → department → offer. To
# separate them, combine one sex's *choice* of departments with the other's *chances* in them.

# %%
berkeley = load_berkeley()
choice = pd.crosstab(berkeley.department, berkeley.sex, normalize="columns")
chances = berkeley.pivot_table("admitted", "department", "sex")
rate = choice.T @ chances  # the sum over d of P(d | one sex) * P(offer | d, another)

# %% tags=["hide-input"]
whose = {"Female": "women's", "Male": "men's"}
named = rate.rename(index=whose, columns=whose).rename_axis(index=None, columns=None)
table(named.add_suffix(" choices", axis=0).add_suffix(" chances", axis=1), ".1%")

# %% [markdown]
# Start from the women's 30.4%. Had their files said "man", with the same departments, 30.2% would
# have been admitted: hardly any direct effect. Give them the men's choices too, and the rate rises
# to 44.5%. The indirect path accounts for the whole gap.
#
# Change the choices first, to reach 51.6%, and the direct effect is 7 points in the women's
# *favour*. The order matters because that effect differs between departments. It is largest in
# department A, where few women applied.
#
# Reading these sums as *effects* assumes that nothing hidden affects two of sex, department and
# offer. Ability may well affect both where one applies and whether one gets in. If the women who
# chose a department were stronger than its men, equal rates there would hide a penalty.
#
# And is the indirect path innocent? That depends on why women chose as they did, and on why their
# departments had so few places. The table does not say.

# %% [markdown]
# ### What a causal verdict assumes
#
# **The graph.** Tell the second school's story again, with one arrow turned round. Families do not
# just happen to live in the East: landlords in the West turn Orange families away. Now $A$ is in
# the background, and causes $D$. The library's `solve` is our `run`, and its `counterfactual`
# takes the three steps.

# %%
second = story(s=40)
turned = {"D": lambda v: 1 * (v.V <= 1 + 2 * v.A), "X": second["X"], "R": second["R"]}
born = background.rename(columns={"D": "A"})

worlds = {"D causes A": (second, background), "A causes D": (turned, born)}
records = [solve(*world).groupby(list("ADXYR")).size() for world in worlds.values()]
print("the same distribution of (A, D, X, Y, R):", records[0].equals(records[1]))
for name, world in worlds.items():
    as_blue = counterfactual(*world, {"A": 1, "R": 0}, A=0)
    print(f"{name}: her chance, had she been Blue, is {as_blue.R.mean():.1%}")

# %% [markdown]
# Recording the marks and the districts would tell our first two schools apart. But these two towns
# agree on *every* record, and the verdict still turns. The arrow comes from knowing the town's
# history. Three more things have to be assumed.
#
# - **The equations.** We kept her luck when we changed her group. Nobody is ever seen in both
#   groups, so even an experiment cannot confirm that. The sheet asks what is left without it.
# - **That the question makes sense.** A name on a file can be changed. But what is "the same
#   person, of another race or sex"? If a group is partly *made of* how its members live and are
#   treated, there is no single switch to turn.
# - **Which paths are wrong.** The second school is counterfactually fair, and still rejects half of
#   the East's qualified applicants, against a tenth of the West's. A model computes effects. People
#   judge them.

# %% [markdown]
# ## Individual fairness
#
# Our applicant has a second complaint: "My friend's file is almost the same as mine, and he got
# in." Group criteria allow that. **Individual fairness** asks that similar people be treated
# similarly.
#
# Let $r_i = P(R = 1)$ be the chance of person $i$. Let a **metric** $d_{ij}$ say how different $i$
# and $j$ are, *for this decision*. The rule has to meet the **Lipschitz condition**
#
# $$|r_i - r_j| \le d_{ij} \qquad \text{for all } i \text{ and } j.$$
#
# Two people at the distance 0 get the same chance. At a distance of 1 or more, anything is allowed.
#
# A threshold fails as soon as two people on opposite sides of it are closer than 1, for their
# chances are 0 and 1. The condition replaces that step by a ramp, and so by a lottery.

# %% [markdown]
# ### Two applicants, by hand
#
# Accepting a person who is qualified with probability $p_i$ raises the expected number of right
# decisions by $g_i = p_i - (1 - p_i)$. Take $p_1 = 0.7$ and $p_2 = 0.4$, so the gains are $0.4$ and
# $-0.2$. The best rule would accept the first and reject the second, and gain 0.4.
#
# Now let $d_{12} = 0.25$. We want $r_1$ high and $r_2$ low, so we use the whole allowance:
# $r_2 = r_1 - 0.25$. The gain is
#
# $$0.4\,r_1 - 0.2\,(r_1 - 0.25) = 0.2\,r_1 + 0.05.$$
#
# It is largest at $r_1 = 1$ and $r_2 = 0.75$, where it is 0.25. The stronger applicant pulls the
# weaker one up.

# %% [markdown]
# ### Any number of applicants
#
# We maximise $\sum_i g_i r_i$, subject to $0 \le r_i \le 1$ and $r_i - r_j \le d_{ij}$ for each
# ordered pair. Everything is linear in $r$, so this is a **linear programme**. It has $n(n-1)$
# constraints, so written like this it suits a hundred or so kinds of people, not a whole register.


# %%
def best_lipschitz_rule(gain, distance):
    i, j = np.transpose(list(permutations(range(len(gain)), 2)))
    person = np.eye(len(gain))
    differences = person[i] - person[j]  # a row for each r_i - r_j
    return linprog(-gain, differences, distance[i, j], bounds=(0, 1)).x  # linprog minimises


print(best_lipschitz_rule(np.array([0.4, -0.2]), np.array([[0, 0.25], [0.25, 0]])).round(2))

# %% [markdown]
# ### Who picks the metric?
#
# Each group has ten applicants, with the abilities 5, 15, …, 95: their chance, in per cent, of
# being qualified. A mark is the ability, plus 20 for Blue's coaching. Two experts agree that 50
# marks make people wholly different. One compares the marks. The other first deducts the coaching.

# %%
ability = np.tile(np.arange(5, 100, 10), 2)
blue = np.arange(20) < 10
mark = ability + 20 * blue
gain = 2 * ability / 100 - 1

rules = {}
for name, yardstick in {"Similar marks": mark, "Similar ability": ability}.items():
    rules[name] = best_lipschitz_rule(gain, abs(yardstick[:, None] - yardstick) / 50)

# %% tags=["slide", "hide-input"]
fig, axes = figure(2, height=2.8)
for ax, (name, r) in zip(axes, rules.items(), strict=True):
    for own, group, colour, style in [(blue, "Blue", BLUE, "o-"), (~blue, "Orange", ORANGE, "s--")]:
        label, size = f"{group} {r[own].mean():.0%}", 9 if group == "Blue" else 4
        ax.plot(mark[own], r[own], style, color=colour, markersize=size, label=label)
    ax.set(title=name, xlabel="mark", ylabel="chance of an offer")
    ax.legend(loc="lower right", title="accepted")
    percent(ax.yaxis)
show(fig, "By marks, both groups share one ramp. By ability, Orange's ramp starts 20 marks lower.")

# %% [markdown] tags=["same-slide"]
# Each rule is individually fair by its own metric, and unfair by the other. The first leaves a gap
# of 20 points. The second has none, but gives the mark 55 a chance of 20% in Blue and 60% in
# Orange. The metric holds the whole dispute: whoever picks it decides whether coaching is merit.

# %% [markdown]
# ## What the law makes of these tools
#
# **This is teaching, and no legal advice.** Law differs by country and by field, and parts of what
# follows are changing fast. We checked it in December 2026, and a table at the end says against
# what. Before you use a rule on people, ask a lawyer where you are.
#
# The law of both the United States and the European Union knows two kinds of wrong.
#
# | | United States | European Union | Our nearest idea |
# |:--|:--|:--|:--|
# | You use the group | disparate treatment | direct discrimination | the direct path |
# | A neutral rule harms it, unjustifiably | disparate impact | indirect discrimination | a gap |
#
# The last column is our analogy, and not a legal test. Note the trap: the usual cure for the second
# row, a threshold per group, looks like the first.

# %% [markdown]
# ### United States: treatment and impact
#
# Title VII of the Civil Rights Act of 1964 covers employment, and protects race, colour, religion,
# sex and national origin. It forbids **disparate treatment**, which is intentional discrimination.
#
# **Disparate impact** needs no intent. The Supreme Court recognised it in *Griggs v. Duke Power*
# (1971), and Congress wrote it into §703(k) in 1991. A claim has three steps.
#
# 1. The complainant shows that a particular practice causes a disparate impact.
# 2. The employer may show that the practice is job related, and consistent with business necessity.
# 3. The complainant can still win, if the employer refuses an alternative that serves its needs
#    with less impact.
#
# So a gap opens a case, and does not close it. At our second school, were it an employer, the
# argument would be about the test: does it measure the job, and is there a better one?

# %% [markdown]
# ### The four-fifths rule
#
# The *Uniform Guidelines on Employee Selection Procedures* (1978; 29 CFR §1607.4(D)) say that
# federal agencies will generally take a selection rate below four fifths of the highest group's as
# evidence of adverse impact. Both our schools have $40\% / 60\% = 0.67$.
#
# It is a guideline for enforcement, and no pass mark. The same paragraph says that a smaller
# difference can count if it is significant, statistically and in practice, and that a larger one
# may not if it rests on small numbers and is not statistically significant.

# %% [markdown]
# ### United States: what has changed since 2025
#
# Federal enforcement has turned away from disparate impact.
#
# - **23 April 2025.** Executive Order 14281 tells agencies to give enforcement of disparate impact
#   a low priority. An order does not amend the statute, under which people can still sue.
# - **9 June 2026.** The Justice Department's Office of Legal Counsel calls the employment
#   commission's (EEOC's) guidelines on disparate impact unconstitutional. That binds no court.
# - **July 2026.** The EEOC's agenda lists a plan to withdraw the interpretive parts of the Uniform
#   Guidelines, for that agency alone. A final rule was reportedly planned for November 2026. We
#   could not confirm that it was issued.

# %% [markdown]
# ### United States: thresholds by group
#
# Since 21 November 1991, **§703(l)** of Title VII has made it unlawful, in selecting people for
# employment or promotion, to
#
# > adjust the scores of, use different cutoff scores for, or otherwise alter the results of,
# > employment related tests on the basis of race, color, religion, sex, or national origin.
#
# Read that beside lessons 03 and 04. The quantile map adjusts scores by group. Group thresholds,
# with or without a band, are different cutoffs. The counterfactually fair bonus of our demo is
# an adjusted score as well. So a method can meet a criterion, and be forbidden. Whether a given
# model's score counts as such a *test* is a question for a lawyer.
#
# Nor is a good aim enough. In *Ricci v. DeStefano* (29 June 2009), a city threw out a promotion
# exam because of its racial gap. The Supreme Court held that this broke Title VII: the city lacked
# a strong basis in evidence that it would otherwise be liable for disparate impact.

# %% [markdown]
# ### United States: admissions
#
# Our running example falls under other law. In *Students for Fair Admissions v. Harvard* (29 June
# 2023), the Supreme Court held that the use of race in admissions at Harvard and the University of
# North Carolina violated the Equal Protection Clause. Harvard, which is private, was sued under
# Title VI, which covers programmes with federal funding.
#
# A university may still consider an applicant's own account of how race affected their life. But it
# may not use essays to rebuild the system that was struck down.
#
# If Blue and Orange were races, then a US university should expect the thresholds of lessons 03 and
# 04 to be unlawful. That is our reading. Lesson 03's penalty uses the group in training, but not
# in deciding. Nothing that we read settles how the law treats that.

# %% [markdown]
# ### European Union: direct and indirect discrimination
#
# Directive 2000/43/EC (29 June 2000) defines both in Article 2, for racial or ethnic origin.
# Directive 2006/54/EC (5 July 2006) does so in nearly the same words, for sex in employment.
#
# - **Direct discrimination:** on that ground, a person is treated less favourably than another "is,
#   has been or would be treated in a comparable situation". *Would be* is a counterfactual, and
#   *comparable* calls for a metric.
# - **Indirect discrimination:** an apparently neutral rule puts a group at a particular
#   disadvantage, unless a legitimate aim justifies it, by appropriate and necessary means. The
#   article names no ratio like four fifths.

# %% [markdown]
# ### European Union: thresholds by group
#
# Both directives leave room for *positive action*: measures that prevent or make up for a group's
# disadvantage. So national law matters too. But the room has limits.
#
# In *Abrahamsson* (C-407/98, 6 July 2000), under an earlier directive on sex, the Court of Justice
# rejected a Swedish rule that automatically preferred a woman to a better qualified man. Priority
# between *equally* qualified candidates can be lawful, if each is assessed objectively. On our
# reading, a lower cutoff for one sex is closer to the rule that was rejected.
#
# Predicting well is no sure defence either. In *Test-Achats* (C-236/09, March 2011), the Court
# struck down the exception that let insurers set premiums by sex.

# %% [markdown]
# ### European Union: the AI Act
#
# Regulation (EU) 2024/1689 has been in force since 1 August 2024. Its Annex III lists **high-risk**
# uses of AI. Among them are admission to education, recruitment, and credit scoring.
#
# For such a system, Article 10 requires that the data be examined for biases that may lead to
# unlawful discrimination, and that measures be taken against them. The data must also be
# sufficiently representative for the intended purpose. Those are the questions of Parts I and II.
# The article prescribes no fairness criterion.
#
# The dates have moved. The duties for Annex III were to apply from 2 August 2026. Regulation (EU)
# 2026/1744, in force since 27 July 2026, put that off to **2 December 2027**. For AI that is built
# into regulated products, such as medical devices, the date is 2 August 2028.

# %% [markdown]
# ### What we checked, and how old it is
#
# We read archived copies, in December 2026. Anything later than a row's date may be missing.
#
# | Statement | Checked against | As of |
# |:--|:--|:--|
# | §703(l) | its enacted text, 105 Stat. 1075 (42 U.S.C. §2000e-2) | 1991 |
# | Title VII, *Ricci* | the Court's syllabus in *Ricci*, and §703(k) as quoted | 2009 |
# | Four fifths | the paragraph of 1978, as quoted by others | Nov 2026 |
# | Order 14281 | 90 Fed. Reg. 17537, and a law firm's summary | 2025 |
# | Legal Counsel's opinion, *Griggs* | advisers' summaries, not the opinions | June 2026 |
# | The EEOC's plan | its agenda, RIN 3046-AB43; the month is second-hand | July 2026 |
# | *SFFA* | passages of the opinions, 600 U.S. 181 | 2023 |
# | Directives 2000/43 and 2006/54 | passages of their texts | 2000, 2006 |
# | *Abrahamsson*, *Test-Achats* | the Court's own summaries | 2000, 2011 |
# | The AI Act and its dates | quotations and summaries, not the Official Journal | Sept 2026 |

# %% [markdown]
# ## Quiz
#
# <details><summary>1. You change the group in every file, run the model again, and no decision
# changes. Is the rule counterfactually fair?</summary>
#
# Not necessarily. You held the rest of the file fixed, so you tested the direct path alone. The
# coaching story passes that test.
#
# </details>
#
# <details><summary>2. Would a million more rows tell our two schools apart?</summary>
#
# Not rows of $(A, Y, R)$, whose distribution is the same. New *columns* would, and so would an
# experiment that sends in one file under two names.
#
# </details>
#
# <details><summary>3. Which rule is individually fair under every metric?</summary>
#
# One that gives everybody the same chance. So the linear programme always has a solution, and, as
# with every criterion, being fair does not make a rule useful.
#
# </details>
#
# <details><summary>4. A US employer's test has the ratio 0.67. A lower cutoff for one race lifts it
# to 0.85. Is the employer safe now?</summary>
#
# No. Four fifths is no pass mark, and §703(l) forbids different cutoffs by race on such a test.
#
# </details>

# %% [markdown]
# ## Recap
#
# - An audit sees the distribution of $(A, Y, R)$. Stories with opposite verdicts can share it.
# - A **counterfactual** infers the background, intervenes, and runs the equations again.
# - A gap can come by a **direct**, an **indirect** or a **confounded** path. Counterfactual
#   fairness counts the first two, and depends on a graph that the data may not settle.
# - **Individual fairness**, $|r_i - r_j| \le d_{ij}$, is a linear programme once someone has picked
#   the metric.
# - The law asks both whether you used the group and whether a neutral rule harms it. Some of our
#   cures for the second are forbidden as the first.

# %% [markdown]
# ## The end of the course
#
# We began with a model that tested well and was unfair. Then came models that tested well and
# failed elsewhere. In both, a number was right, and answered another question than ours. So when
# you are next shown such a number, ask:
#
# 1. **A share of whom?** An average can hide a group, and the criteria differ in whom they compare.
# 2. **Against which truth?** A recorded outcome may be someone's past decision.
# 3. **Measured where?** Say what you assume stays the same between source and target.
# 4. **How sure?** Give an interval, a baseline, and the case in which the method fails.
# 5. **Who decided?** A criterion, a graph and a metric are choices. Put them where the people
#    affected can see them, and argue.
#
# You can now compute the answers that can be computed, and tell which ones cannot.

# %% [markdown]
# ## Sources and further reading
#
# This lesson goes beyond the course's two sources. Counterfactual fairness is due to Kusner and
# others, and individual fairness to Dwork and others. The two schools are ours. The legal
# sources are in the table above.
#
# **The code** is in `course_lib/fairness/causal.py`. Run `counterfactual??` in a cell to read it.
# The linear programme is all in this lecture.

# %% [markdown]
# - Dwork, Hardt, Pitassi, Reingold and Zemel, *Fairness Through Awareness* (2012). The Lipschitz
#   condition, its linear programme, and when it implies independence.
# - Kusner, Loftus, Russell and Silva, *Counterfactual Fairness* (2017). The definition, tried on
#   predicting success in law school.
# - Hu and Kohler-Hausmann, *What's Sex Got To Do With Fair Machine Learning?* (2020). Argues that
#   many supposed effects of sex are part of what it means socially, so no arrow can isolate it.
# - Plečko and Bareinboim, *Causal Fairness Analysis* (2022). Traces a measured gap to its
#   mechanisms, and says which assumptions that needs.
# - Watkins, McKenna and Chen, *The Four-Fifths Rule is Not Disparate Impact* (2022). How fairness
#   software mistook one guideline for the law.
#
# **Practise:** [sheet 15](../exercises/15_causes_individuals_and_law.ipynb), and the
# [mock exam](../exercises/mock_exam.md) on lessons 01 to 11.
# **Back to** [the map of the course](00_start_here.ipynb).
