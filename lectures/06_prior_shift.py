# %% [markdown]
# # 06 · Prior shift
#
# A blood test is tuned in a family practice, where one patient in five is ill. It errs on 11% of
# them. A hospital adopts it: the same test, the same illness, but three patients in five are ill.
# **How often will it err there, and can we know before we try?**
#
# Part I asked whether a rule treats groups alike. Part II asks whether it still works when the
# people it meets are not like those it learned from.
#
# By the end you can
#
# - tell prior shift, covariate shift and arbitrary shift apart;
# - derive the weights that turn a source risk into a target risk, and say when they exist;
# - estimate those weights, and say how biased the estimate is;
# - correct a classifier without retraining it, even with no target labels.
#
# *About 60 minutes.*

# %% [markdown]
# ## When the test set is not the future
#
# We trust a test error because we take the test and future examples to be *independent and
# identically distributed*. That can fail in several ways.
#
# | Failure | What happens | A typical cause |
# |---|---|---|
# | Class bias | Class shares differ. | **Collection:** a study recruits equally many of each. |
# | Domain shift | Inputs look different. | **Simulation:** a car learns on rendered streets. |
# | Label noise | Some labels are wrong. | **Annotation:** labels come from billing codes. |
# | Dependent data | Rows echo one another. | **Collection:** many frames are from one video. |
#
# The causes are seldom careless. We train on the data that is cheap, and use the model where it is
# needed. Part II is about the first two rows.

# %% [markdown]
# ## Source and target
#
# We learn from a **source** distribution $p_S(x, y)$ and predict on a **target** $p_T(x, y)$. What
# matters about a predictor $f$ is its expected loss there, the **target risk**
#
# $$\mathcal{R}_T(f) = \mathbb{E}_T \, \ell(y, f(x)).$$
#
# The curly $\mathcal{R}$ is a risk; a plain $R$ remains a decision. If the two distributions are
# unrelated, the source is useless, so we need them to share something. Each way to factor a joint
# distribution, $p(y)\,p(x \mid y)$ and $p(x)\,p(y \mid x)$, suggests an assumption.
#
# | Kind | May change | Stays | Example |
# |---|---|---|---|
# | **Prior shift** | $p(y)$ | $p(x \mid y)$ | An illness spreads; its symptoms are the same. |
# | **Covariate shift** | $p(x)$ | $p(y \mid x)$ | Older patients; the same risk at each age. |
# | **Arbitrary shift** | anything | nothing | Other patients, measured with another instrument. |
#
# This lesson treats prior shift, lesson 07 covariate shift, and lessons 08 and 09 the rest.

# %% [markdown]
# **Predict.** Under prior shift, each class looks as it always did. Does a given reading $x$ of
# the blood marker still mean the same chance of illness, $p(y \mid x)$?
#
# **Try.** For each kind of shift, find the panel in which the target stays on the source. Under
# which kind does the source's best rule remain the best, although its error changes?

# %% tags=["hide-input"]
from course_kit.demos.shift_kinds import ShiftKindsDemo

ShiftKindsDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# Prior shift and covariate shift each keep *one* of the four factors, and in general
# change the other three. When the illness is rarer, the same reading is more often a false alarm:
# $p(y \mid x)$ moves, and the best threshold with it. Under covariate shift the best rule stays,
# but it may meet more of the hard cases.
#
# So a change in $p(y)$ does not prove prior shift, nor a change in $p(x)$ covariate shift. Ask how
# the data arose. Prior shift is plausible when $y$ causes $x$, as an illness causes its symptoms,
# and people were selected by $y$ alone.
#
# </details>

# %% [markdown]
# ## The target risk, from source data
#
# We want an expectation under $p_T$, and have labelled rows only from $p_S$. So we rewrite the one
# until it contains the other. Write $\ell$ for $\ell(y, f(x))$; for a continuous $x$, read
# integrals for sums.
#
# $$
# \begin{aligned}
# \mathcal{R}_T(f)
#   &= \textstyle\sum_{x,y} p_T(x, y) \, \ell && \text{1. definition of the risk} \\
#   &= \textstyle\sum_{x,y} p_T(y) \, p_T(x \mid y) \, \ell && \text{2. product rule} \\
#   &= \textstyle\sum_{x,y} p_T(y) \, p_S(x \mid y) \, \ell && \text{3. prior shift} \\
#   &= \textstyle\sum_{x,y} \dfrac{p_T(y)}{p_S(y)} \, p_S(y) \, p_S(x \mid y) \, \ell
#      && \text{4. multiply and divide by } p_S(y) \\
#   &= \textstyle\sum_{x,y} w(y) \, p_S(x, y) \, \ell
#      && \text{5. product rule, and } w(y) := p_T(y) / p_S(y) \\
#   &= \mathbb{E}_S \big[ w(y) \, \ell(y, f(x)) \big] && \text{6. definition of } \mathbb{E}_S .
# \end{aligned}
# $$
#
# The target risk is a *weighted* source risk. The **importance weight** $w(y)$ has the target on
# top: a class that is three times as common there counts three times.

# %% [markdown]
# Only two lines can fail. Line 3 is the assumption. Line 4 divides, so it needs
# **$p_S(y) > 0$ wherever $p_T(y) > 0$**: no weight can stand in for a class that the source lacks.
#
# Let us check every line on a table small enough to add up by hand. The test reads low, middle or
# high, and our rule says "ill" only for high.

# %% tags=["hide-input"]
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

from course_lib.datasets import load_heart
from course_lib.plots import BLUE, GREEN, GREY, INK, ORANGE, figure, percent, show, table
from course_lib.shift import (
    class_weights,
    confusion_prior,
    correct_posterior,
    em_prior,
    weighted_risk,
)

# %%
x_given_y = np.array([[0.70, 0.25, 0.05], [0.10, 0.25, 0.65]])  # a row for each class
loss = np.array([[0, 0, 1], [1, 1, 0]])
prior_S, prior_T = np.array([[0.8], [0.2]]), np.array([[0.4], [0.6]])
p_S, p_T = prior_S * x_given_y, prior_T * x_given_y
w = prior_T / prior_S

# %% tags=["hide-input"]
cells = {"index": ["healthy", "ill"], "columns": ["low", "middle", "high"]}
table(pd.DataFrame(p_S, **cells).assign(w=w).rename_axis("p_S(x, y)"), ".2f")

# %% [markdown]
# Now we evaluate lines 1 to 5. To see the assumption at work, we do it twice: for the hospital, and
# for one with the same share of ill patients, in whom the illness is harder to see.


# %%
def derivation(p_T):
    prior_T = p_T.sum(axis=1, keepdims=True)
    w = prior_T / prior_S
    terms = {
        "1. definition": p_T,
        "2. product rule": prior_T * (p_T / prior_T),
        "3. prior shift": prior_T * x_given_y,
        "4. multiply and divide": w * prior_S * x_given_y,
        "5. weighted source risk": w * p_S,
    }
    return {line: (term * loss).sum() for line, term in terms.items()}


fainter = prior_T * np.array([[0.70, 0.25, 0.05], [0.30, 0.30, 0.40]])

# %% tags=["hide-input", "slide"]
print(f"source risk {(p_S * loss).sum():.3f}")
table(pd.DataFrame({"prior shift": derivation(p_T), "fainter symptoms": derivation(fainter)}))

# %% [markdown] tags=["same-slide"]
# That answers our opening question. The error rises from 11% to 23%, and line 5 found this from the
# source and two weights. In the second column the chain breaks exactly at line 3. The weighted risk
# still says 23%, the truth is 38%, and nothing in line 5 warns us.

# %% [markdown]
# ## The weighted empirical risk
#
# An expectation under $p_S$ is estimated by a mean over $n$ source rows:
#
# $$\hat{\mathcal{R}}_w(f) = \frac{1}{n} \sum_{i=1}^n w(y_i) \, \ell(y_i, f(x_i)).$$
#
# By line 6, each term has expectation $\mathcal{R}_T(f)$. So the mean is unbiased, if $f$ was not
# fitted to these rows. From now on the reading is a number: $\mathcal N(0, 1)$ in the healthy,
# $\mathcal N(2, 1)$ in the ill.

# %% tags=["hide-input"]
rng = np.random.default_rng(0)


def patients(n, share_ill):
    y = (rng.random(n) < share_ill).astype(int)
    return rng.normal(2 * y)[:, None], y


(X, y), (X_target, y_target) = patients(5000, 0.2), patients(5000, 0.6)

# %%
losses = (X[:, 0] >= 1.7) != y  # 1.7 is the best threshold for the source
row_weights = w.ravel()[y]  # each row takes the weight of its class

print(f"naive: the source's error  {losses.mean():.1%}")
print(f"weighted, by hand          {np.mean(row_weights * losses):.1%}")
print(f"weighted_risk              {weighted_risk(losses, row_weights):.1%}")
print(f"measured on the target     {np.mean((X_target[:, 0] >= 1.7) != y_target):.1%}")

# %% [markdown]
# **Predict.** How does the true risk depend on the target's share of ill people: along a curve or a
# straight line? Is there a threshold at which it does not depend on it at all?
#
# **Try.** Move the share. Then move the threshold to the lowest point of the weighted curve, and
# compare the true risk there. Finally, take source rows away.

# %% tags=["hide-input"]
from course_kit.demos.target_prior import TargetPriorDemo

TargetPriorDemo()

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# Prior shift cannot change a fixed rule's error rate *within* a class. It only mixes the two
# differently:
#
# $$\mathcal{R}_T = p_T(0)\,\mathrm{FPR} + p_T(1)\,(1 - \mathrm{TPR}).$$
#
# That is a straight line, and it is flat where the two error rates are equal, at the threshold 1.
#
# The lowest point of the weighted curve is nearly the best threshold for the target. With few
# source rows the weighted risk of each threshold is still unbiased, but it rests on a handful of
# ill patients and can be far off.
#
# </details>

# %% [markdown]
# ### Training with weights
#
# The weighted risk estimates the target risk of every rule, so we can **train** by minimising it.
# In scikit-learn that takes one argument.

# %%
plain = LogisticRegression().fit(X, y)
weighted = LogisticRegression().fit(X, y, sample_weight=row_weights)
print(f"target error, plain training     {1 - plain.score(X_target, y_target):.1%}")
print(f"target error, weighted training  {1 - weighted.score(X_target, y_target):.1%}")

# %% [markdown] tags=["same-slide"]
# *A good place for a break.*

# %% [markdown]
# ## Estimating the weights
#
# So far we knew both priors. Given $n$ source labels and $m$ target labels, of which $n_y$ and
# $m_y$ are of class $y$, we can *plug in* frequencies. **Laplace smoothing** adds one imaginary
# example of each of the $K$ classes, so that no frequency is 0:
#
# $$
# \hat w(y) = \frac{\hat p_T(y)}{\hat p_S(y)}, \qquad
# \hat p_T(y) = \frac{m_y + 1}{m + K}, \qquad \hat p_S(y) = \frac{n_y + 1}{n + K}.
# $$

# %%
few = y_target[:100]
by_hand = ((np.bincount(few) + 1) / (len(few) + 2)) / ((np.bincount(y) + 1) / (len(y) + 2))
library = pd.Series(class_weights(y, few))

# %% tags=["hide-input"]
estimates = {"true": w.ravel(), "by hand": by_hand, "class_weights": library}
table(pd.DataFrame(estimates).rename_axis("y"), ".2f")

# %% [markdown]
# ### The estimate is biased
#
# A plain frequency is unbiased, but a ratio of two is not:
# $\mathbb{E}[U/V] \ne \mathbb{E}[U] / \mathbb{E}[V]$. If $V$ is 0.1 or 0.3 with equal chances,
# $1/V$ averages 6.7, not 5. Without smoothing it is worse: $n_y = 0$ has positive probability, so
# $\hat w$ has no finite expectation.
#
# With smoothing, the **bias is of order $1/n + 1/m$**; the sheet derives it. Should we worry? For
# our weight of 3, we can add up every count that can occur, with no sampling noise.

# %% tags=["hide-input"]
s, t = 0.2, 0.6
sizes = np.array([50, 100, 200, 500, 1000, 2000, 5000, 10_000])  # At least ten ill source rows.


def moment(n, power):
    """Return the expectation of ŵ to a power, for n labels of each domain."""
    k = np.arange(n + 1)
    smoothed = (k + 1) / (n + 2)
    return (binom.pmf(k, n, t) @ smoothed**power) * (binom.pmf(k, n, s) @ smoothed**-power)


mean, square = (np.array([moment(n, power) for n in sizes]) for power in (1, 2))
bias, deviation = mean - t / s, np.sqrt(square - mean**2)

fig, ax = figure(width=7.5, height=2.4)
ax.loglog(sizes, deviation, "s--", color=GREY, label="standard deviation of ŵ")
ax.loglog(sizes, bias, "o-", color=GREEN, label="bias of ŵ")
ax.set(xlabel="labels of each domain, n = m", ylabel="error in w = 3")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
show(fig, "On log-log axes the bias falls with slope −1, far below the standard deviation.")

# %% [markdown] tags=["same-slide"]
# Ten times the labels give a tenth of the bias: a slope of $-1$. The standard deviation falls only
# like $1/\sqrt{n}$, and is much larger throughout. The noise is the thing to worry about.

# %% [markdown]
# ## Correcting a classifier without retraining
#
# Often we have a trained model of $p_S(y \mid x)$ and not its data. That is enough. Here $\propto$
# hides factors that do not depend on $y$.
#
# $$
# \begin{aligned}
# p_T(y \mid x)
#   &\propto p_T(y) \, p_T(x \mid y) && \text{Bayes' rule in the target} \\
#   &= p_T(y) \, p_S(x \mid y) && \text{prior shift} \\
#   &= p_T(y) \, \frac{p_S(y \mid x) \, p_S(x)}{p_S(y)} && \text{Bayes' rule in the source} \\
#   &\propto w(y) \, p_S(y \mid x) && p_S(x) \text{ does not depend on } y .
# \end{aligned}
# $$
#
# Probabilities sum to 1, which fixes the hidden factor. So **multiply by the weights, and
# renormalise**:
#
# $$p_T(y \mid x) = \frac{w(y) \, p_S(y \mid x)}{\sum_k w(k) \, p_S(k \mid x)}.$$

# %% [markdown]
# On the small table, the corrected posterior is exactly the target's. A middle reading meant a 20%
# chance of illness in the practice, and means 60% in the hospital. On the simulated patients,
# correcting the plain model does as well as training with weights.

# %%
posterior = p_S / p_S.sum(axis=0)
corrected = w * posterior / (w * posterior).sum(axis=0)

chances = correct_posterior(plain.predict_proba(X_target), [0.8, 0.2], [0.4, 0.6])

# %% tags=["hide-input"]
ill = {"source": posterior[1], "corrected": corrected[1], "target": p_T[1] / p_T.sum(axis=0)}
table(pd.DataFrame(ill, index=cells["columns"]).T.rename_axis("P(ill | x)"), ".1%")
print(f"target error, plain model corrected  {np.mean(chances.argmax(axis=1) != y_target):.1%}")

# %% [markdown]
# ## The target prior, without target labels
#
# The hospital has readings, but no diagnoses yet. Can it find $p_T(y)$? The obvious way is to count
# the model's positive decisions $R$. That counts its errors too, but in a way that we can undo:
#
# $$
# \begin{aligned}
# P_T(R = r)
#   &= \textstyle\sum_y P_T(R = r \mid y) \, p_T(y) && \text{total probability} \\
#   &= \textstyle\sum_y P_S(R = r \mid y) \, p_T(y)
#      && \text{prior shift, as } R \text{ depends only on } x .
# \end{aligned}
# $$
#
# The left side needs no labels, and $P_S(R = r \mid y)$ is the **confusion matrix** on held-out
# source rows. These are $K$ linear equations for $K$ unknowns. They have one solution if the matrix
# is invertible, which for two classes means $\mathrm{TPR} \ne \mathrm{FPR}$.

# %% tags=["slide"]
X_held, y_held = patients(5000, 0.2)
r_held, r_target = plain.predict(X_held), plain.predict(X_target)
confusion = confusion_matrix(y_held, r_held, normalize="true").T  # a column for each true class
counted = np.bincount(r_target) / len(r_target)

print(f"really ill       {y_target.mean():.1%}")
print(f"counted          {counted[1]:.1%}")
print(f"solved           {np.linalg.solve(confusion, counted)[1]:.1%}")
print(f"confusion_prior  {confusion_prior(y_held, r_held, r_target)[1]:.1%}")

# %% [markdown]
# A second way uses the probabilities. If we knew the target's prior, we could correct the
# posteriors. If we knew its posteriors, their mean would be the prior, as $p_T(y) = \mathbb{E}_T \,
# p_T(y \mid x)$. So guess, and alternate. This is the **EM algorithm** for a mixture with known
# components, and it climbs to the prior under which the target's readings are likeliest.

# %%
probabilities, source_prior = plain.predict_proba(X_target), np.bincount(y) / len(y)
prior = source_prior
for step in range(1, 31):
    beliefs = correct_posterior(probabilities, source_prior, prior)  # E step
    prior = beliefs.mean(axis=0)  # M step
    if step in (1, 2, 5, 30):
        print(f"step {step:2}   {prior[1]:.1%}")
print(f"em_prior  {em_prior(probabilities, source_prior)[1]:.1%}")

# %% [markdown]
# Which is better? EM uses more of the model, and so has to trust more of it. We repeat the whole
# experiment 100 times, with 500 rows in each sample. An *overconfident* model makes the same
# decisions, but with its log-odds tripled.


# %% tags=["hide-input"]
def experiment():
    (X, y), (X_held, y_held), (X_new, _) = (patients(500, share) for share in (0.2, 0.2, 0.6))
    model = LogisticRegression().fit(X, y)
    r, log_odds = model.predict(X_new), model.decision_function(X_new)
    return {
        "counting": r.mean(),
        "confusion matrix": confusion_prior(y_held, model.predict(X_held), r)[1],
        "EM": em_prior(expit(log_odds), y.mean())[1],
        "EM, overconfident model": em_prior(expit(3 * log_odds), y.mean())[1],
    }


# %% tags=["hide-input"]
runs = pd.DataFrame(experiment() for _ in range(100))
table(pd.DataFrame({"mean (truth: 60%)": runs.mean(), "standard deviation": runs.std()}), ".1%")

# %% [markdown] tags=["same-slide"]
# Counting is steady and wrong. Both corrections are about right on average, and EM varies less. But
# EM relies on **calibrated** probabilities: of the source's patients given 70%, 70% are ill. Here
# overconfidence drags it towards the count. The confusion matrix sees only decisions, so
# calibration is nothing to it.

# %% [markdown]
# ### Four real hospitals
#
# Here are 920 patients examined for heart disease in Cleveland, Hungary, Switzerland and Long
# Beach. The share who were ill runs from 36% to 93%, which looks like a case for this lesson. We
# train at each hospital, and estimate that share at each of the others.

# %% tags=["hide-input"]
hospitals = [rows.drop(columns="hospital") for _, rows in load_heart().groupby("hospital")]
shares = []
for source, target in permutations(hospitals, 2):
    model = LogisticRegression(tol=1e-8).fit(source.drop(columns="ill"), source.ill)
    p = model.predict_proba(target.drop(columns="ill"))[:, 1]
    shares.append([target.ill.mean(), np.mean(p > 0.5), em_prior(p, source.ill.mean())[1]])
truth, by_counting, by_em = np.transpose(shares)

# %% tags=["hide-input"]
fig, axes = figure(2, width=7.5, height=2.6)
panels = [("Counting", by_counting, BLUE), ("EM", by_em, ORANGE)]
for ax, (name, estimate, colour) in zip(axes, panels, strict=True):
    ax.axline((0, 0), slope=1, color=INK, linewidth=1, linestyle=":")
    ax.plot(truth, estimate, "o", color=colour, clip_on=False)
    ax.set(xlabel="share really ill", ylabel="estimated share", xlim=(0, 1), ylim=(0, 1))
    ax.set_title(f"{name}: {100 * abs(estimate - truth).mean():.0f} points off on average")
    percent(ax.xaxis, ax.yaxis)
show(fig, "For the twelve pairs of hospitals, both estimates scatter widely around the truth.")

# %% [markdown] tags=["same-slide"]
# EM is nearly exact for some pairs and badly wrong for others; on average it hardly beats
# counting. The models rest on few patients, and the hospitals differ in more than their priors,
# down to which tests they recorded. EM explains *every* change in the inputs as a change of prior.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. You train on a balanced sample, but 1% of real cases are fraud. What are the
# weights?</summary>
#
# $w(\text{fraud}) = 0.01 / 0.5 = 0.02$ and $w(\text{honest}) = 0.99 / 0.5 = 1.98$. Their source
# mean is $\sum_y p_S(y)\,w(y) = \sum_y p_T(y) = 1$.
#
# </details>
#
# <details><summary>2. Which of a fixed rule's TPR, FPR, accuracy and precision survive prior shift?
# </summary>
#
# The TPR and the FPR, because they condition on $y$ and so depend only on $p(x \mid y)$. Accuracy
# and precision, which Part I calls the PPV, mix the classes. Lesson 11 uses this to ask which
# fairness criteria survive a shift.
#
# </details>
#
# <details><summary>3. One class occurs only in the source, another only in the target. Which is the
# problem?</summary>
#
# The second. The first just gets weight 0. For the second, line 4 divides by 0: the source says
# nothing about the loss on that class. Smoothing would make the weight finite, but there is no row
# to carry it, so `class_weights` refuses.
#
# </details>

# %% [markdown]
# ## Recap
#
# - **Prior shift** keeps $p(x \mid y)$, **covariate shift** keeps $p(y \mid x)$, and arbitrary
#   shift keeps neither.
# - Under prior shift, $\mathcal{R}_T(f) = \mathbb{E}_S[w(y)\,\ell]$ with $w(y) = p_T(y) / p_S(y)$,
#   if the source has every class of the target.
# - Smoothed plug-in weights have a bias of order $1/n + 1/m$, which is small beside their noise.
# - To adapt a posterior, multiply it by $w$ and renormalise.
# - EM and the confusion matrix find $p_T(y)$ without target labels. Both assume a prior shift, and
#   can be far off under another kind.

# %% [markdown]
# ## Sources and further reading
#
# The kinds of shift, the weighted risk and the plug-in weights follow lecture 6 of Christoph
# Lampert's *Statistical Machine Learning* (IST Austria, 2020/21). The corrected posterior and EM
# are from Saerens, Latinne and Decaestecker, and the confusion-matrix estimate is analysed by
# Lipton, Wang and Smola. The experiments are ours.
#
# **The code** is in `course_lib/shift/priors.py` and `course_lib/shift/risk.py`. Run `em_prior??`
# in a cell to read the EM loop.

# %% [markdown]
# - Saerens, Latinne and Decaestecker, *Adjusting the Outputs of a Classifier to New a Priori
#   Probabilities* (2002). The correction and EM, with a test of whether the prior has changed.
# - Lipton, Wang and Smola, *Detecting and Correcting for Label Shift with Black Box Predictors*
#   (2018). Error bounds for the confusion-matrix estimate. *Label shift* is our prior shift.
# - Alexandari, Kundaje and Shrikumar, *Maximum Likelihood with Bias-Corrected Calibration is
#   Hard-To-Beat at Label Shift Adaptation* (2020). Calibrate a neural network first, and EM beats
#   the confusion matrix in their experiments.
# - Garg and others, *RLSbench: Domain Adaptation Under Relaxed Label Shift* (2023). Over 500 pairs
#   of domains in which $p(x \mid y)$ may move along with the prior, as it does between our
#   hospitals.
#
# **Practise:** [sheet 06](../exercises/06_prior_shift.ipynb).
# **Next:** [07 · Covariate shift](07_covariate_shift.ipynb).
