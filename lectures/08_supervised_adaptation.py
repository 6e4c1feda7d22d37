# %% [markdown]
# # 08 · Supervised adaptation
#
# A hospital takes over a model that was trained elsewhere. Its patients differ, and so may what
# their symptoms mean. The doctors can confirm the diagnosis of twenty patients. **What is the best
# use of twenty labels?** Should they repair the old model, or start afresh?
#
# By the end you can
#
# - derive the weights for an arbitrary shift, and say why they rarely pay;
# - augment features, so that a linear model learns what the domains share and what they do not;
# - reuse a pretrained network's features, and fine-tune a network without ruining it;
# - judge any of these against the three baselines that it has to beat.
#
# *About 60 minutes.*

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from course_kit.demos import few_labels
from course_lib.datasets import load_digit_domains, load_sentiment
from course_lib.plots import BLUE, GREEN, PURPLE, figure, percent, show, table
from course_lib.shift import augment_features

# %% [markdown]
# ## When anything may change
#
# Lessons 06 and 07 each held one factor of $p(x, y)$ fixed. Under an **arbitrary shift** nothing
# need stay, and unlabelled data cannot tell us what happened: swap the two classes in the target,
# and its inputs look exactly as before. So we need labels: $n$ from the source, and $m \ll n$ from
# the target. The familiar derivation still works, with $w(x, y) = p_T(x, y) / p_S(x, y)$:
#
# $$
# \begin{aligned}
# \mathcal{R}_T(f) &= \textstyle\sum_{x, y} p_T(x, y) \, \ell(y, f(x)) && \text{definition} \\
#   &= \textstyle\sum_{x, y} p_S(x, y) \, \frac{p_T(x, y)}{p_S(x, y)} \, \ell(y, f(x))
#     && \text{multiply and divide by } p_S \\
#   &= \mathbb{E}_S \big[ w(x, y) \, \ell(y, f(x)) \big] && \text{an expectation over } S .
# \end{aligned}
# $$
#
# The second line needs $p_S(x, y) > 0$ wherever $p_T(x, y) > 0$. We assumed nothing else.

# %% [markdown]
# Check it on a table. A test result $x$ is low, middling or high, and the rule $f$ says "ill"
# unless it is low. The weights of the last two lessons now give wrong answers.

# %%
p_S = np.array([[0.35, 0.05], [0.10, 0.20], [0.05, 0.25]])  # a row per x, a column per y
p_T = np.array([[0.10, 0.15], [0.30, 0.05], [0.05, 0.35]])
loss = np.array([[0, 1], [1, 0], [1, 0]])  # 1 where f is wrong

weights = {
    "no weights": 1,
    "w(y)": p_T.sum(axis=0) / p_S.sum(axis=0),
    "w(x)": (p_T.sum(axis=1) / p_S.sum(axis=1))[:, None],
    "w(x, y)": p_T / p_S,
}
print(f"{'target risk':12}{np.sum(p_T * loss):.4f}")
for name, w in weights.items():
    print(f"{name:12}{np.sum(p_S * w * loss):.4f}")

# %% [markdown]
# ### The catch
#
# We must estimate $w$. The **plug-in** estimate divides the two samples' frequencies, and then
# $\hat p_S \cdot \hat w = \hat p_S \cdot \hat p_T / \hat p_S = \hat p_T$. The source cancels, in
# every cell of the table that it has seen.

# %%
rng = np.random.default_rng(0)
for _ in range(4):
    seen_S = rng.multinomial(10_000, p_S.ravel()).reshape(3, 2) / 10_000
    seen_T = rng.multinomial(20, p_T.ravel()).reshape(3, 2) / 20
    weighted, plain = np.sum(seen_S * (seen_T / seen_S) * loss), np.sum(seen_T * loss)
    print(f"10,000 weighted source rows {weighted:.4f}    20 target rows alone {plain:.4f}")

# %% [markdown] tags=["same-slide"]
# Ten thousand weighted rows know exactly what the twenty target rows know, noise included. We can
# also estimate $w$ **directly**, as in lesson 07, with a classifier that tells source pairs
# $(x, y)$ from target pairs. That smooths the estimate, and we shall try it. But it too learns
# from only $m$ target rows. With enough of them to get $w$ right, why not just train on them?

# %% [markdown]
# ## Three baselines
#
# To be worth its trouble, a method of adaptation should beat all of these:
#
# | Baseline | What it does | When it is hard to beat |
# |---|---|---|
# | **source only** | ignores the target's labels | the shift is small |
# | **target only** | ignores the source | $m$ is large, or the shift is |
# | **majority class** | ignores $x$, and gives the commonest target label | one class dominates |
#
# A fourth is nearly free: **pool** the two samples and train one model. But with $n \gg m$ the
# source tends to outvote the target where they disagree. We would like to share what the domains
# have in common, and to keep the rest apart.

# %% [markdown]
# ## Feature augmentation
#
# Daumé's trick (2007) is to copy every feature three times: a shared copy, one for the source
# only, and one for the target only.
#
# $$\text{source: } x \mapsto (x, x, 0), \qquad \text{target: } x' \mapsto (x', 0, x').$$
#
# Then train any linear model on all $n + m$ rows. From here on its coefficients are called
# *weights* too, as is usual; an importance weight is always $w$. With the weights
# $(\theta_0, \delta_S, \delta_T)$, it scores a source row by
# $\langle \theta_0 + \delta_S, x \rangle$ and a target row by
# $\langle \theta_0 + \delta_T, x' \rangle$.

# %%
x = np.array([[4.0, 7.0]])
print("by hand", np.hstack([x, x, 0 * x]))
print("source ", augment_features(x, "source"))
print("target ", augment_features(x, "target"))

# %% [markdown]
# ### Why would copies help?
#
# Each domain can have any weights at all, $a = \theta_0 + \delta_S$ and $b = \theta_0 + \delta_T$.
# What ties them together is the usual **penalty** on the squared weights. For given $a$ and $b$,
# training makes it as small as it can:
#
# $$
# \begin{aligned}
# \Omega &= \|\theta_0\|^2 + \|a - \theta_0\|^2 + \|b - \theta_0\|^2 && \text{the three blocks} \\
# 0 &= 2\theta_0 - 2(a - \theta_0) - 2(b - \theta_0) && \text{zero gradient in } \theta_0 \\
# \theta_0 &= (a + b) / 3 && \text{solve} \\
# \Omega &= \big( \|a\|^2 + \|b\|^2 + \|a - b\|^2 \big) / 3 && \text{substitute and collect} .
# \end{aligned}
# $$
#
# So augmentation fits two models and **charges for their difference**. They agree unless the data
# pay for a disagreement. Without a penalty, it would be two separate models.

# %% [markdown]
# Let us watch it on four simulated features. One means the same in both domains, one changes its
# sign, and two matter in a single domain. Predict which block each feature's weight goes to.

# %%
kinds = ["agrees", "changes sign", "source only", "target only"]
true_a, true_b = np.array([2, 2, 2, 0]), np.array([2, -2, 0, 2])

Z_S, Z_T = rng.normal(size=(2000, 4)), rng.normal(size=(200, 4))
u_S = Z_S @ true_a + rng.logistic(size=2000) > 0
u_T = Z_T @ true_b + rng.logistic(size=200) > 0

stacked = np.vstack([augment_features(Z_S, "source"), augment_features(Z_T, "target")])
model = LogisticRegression(fit_intercept=False).fit(stacked, np.r_[u_S, u_T])
shared, own_S, own_T = model.coef_.reshape(3, 4)

# %% tags=["slide", "hide-input"]
pooled = LogisticRegression(fit_intercept=False).fit(np.r_[Z_S, Z_T], np.r_[u_S, u_T])
blocks = {"shared": shared, "source's own": own_S, "target's own": own_T}
blocks["(a + b) / 3"] = ((shared + own_S) + (shared + own_T)) / 3
sums = {"b, learned": shared + own_T, "b, true": 1.0 * true_b, "pooled": pooled.coef_[0]}
table(pd.DataFrame(blocks | sums, index=kinds), ".1f")

# %% [markdown] tags=["same-slide"]
# The feature that agrees gets the largest shared weight. The one that changes sign gets almost no
# shared weight, and two private weights of opposite signs. A feature of one domain goes mostly to
# that domain's block, and the other block cancels what leaks into the shared one. In every row the
# shared weight is $(a + b)/3$, as derived.
#
# The target's weights $b$ have the true pattern, roughly, as they rest on 200 rows. The pooled
# model follows the source, and gives the second feature the wrong sign for the target.

# %% [markdown]
# ## Four hospitals
#
# Now the opening question, on the heart-disease records of lessons 06 and 07. Cleveland is the
# source. "Ill" means that angiography found a narrowed artery, in people who were referred for it.
#
# Each method is a logistic regression with twenty target labels; "weighted" estimates $w(x, y)$
# directly. One draw of twenty proves nothing, so here are the mean accuracy and its standard
# deviation over ten, in per cent. **Would you publish the Swiss result for augmentation?**


# %% tags=["hide-input"]
def mean_and_spread(draws):
    return f"{100 * draws.mean():.0f} ± {100 * draws.std():.0f}"


hospitals = few_labels.hospital_draws(labels=20, draws=10)
table(pd.DataFrame({name: draws.apply(mean_and_spread) for name, draws in hospitals.items()}).T)

# %% [markdown]
# It gains more than fifteen points over the source model, and a paper could stop there. But no
# method clearly beats all three baselines at any of the hospitals.
#
# - In **Switzerland** 93% of the patients are ill. Saying "ill" to everybody beats every model.
#   Augmentation's gain is a step towards that answer, and target only does as well.
# - **Hungary** resembles Cleveland. The source model is already good, and pooling is a little
#   better. Augmentation's extra freedom lets it fit the noise in a few labels.
# - At **Long Beach** the labels help against the source model, but not against the majority class.
#
# None of this says that a doctor should call everyone ill. It says that *accuracy* is a poor
# measure at such a hospital, and that without the baselines we would not have noticed.
#
# *A good place for a break.*

# %% [markdown]
# ## Deep features
#
# A linear model on 13 features has little to transfer. A network has much more. Write it as
#
# $$f(x) = \langle v, \varphi(x) \rangle,$$
#
# where the **features** $\varphi$ are all the layers but the last, and the **head** $v$ is the
# last. (It is often called $w$, which we keep for importance weights.) Most of the parameters are
# in $\varphi$, and they are what needs a large sample.
#
# So let somebody with a large sample learn $\varphi$. We **freeze** it, and learn only a head. That
# is a logistic regression on $\varphi(x)$: convex, quick, and possible with few labels. It can even
# serve classes that $\varphi$ was not trained for.

# %% [markdown]
# ### Sentences in four domains
#
# Is a sentence positive or negative? Readers rated sentences from **movie** reviews, **product**
# reviews, newspaper **editorials** and texts modelled on **tweets** (Hutto and Gilbert, 2014). We
# have 2,000 of each, and movies are the source. We compare two choices of $\varphi$.
#
# - **Words**: a feature for each word, which counts it. TF-IDF gives rare words more weight. If the
#   labelled rows hold "gripping" but not "sturdy", the head knows nothing about "sturdy".
# - **Embeddings**: 384 numbers from a small pretrained network, all-MiniLM-L6-v2. It was trained
#   on a great deal of other text to put related sentences near each other. What the head learns
#   about one word then carries over to words like it.

# %% [markdown]
# The course stores both descriptions of each sentence. Train a head on the movies, and use it on
# the products, with no target label yet.

# %%
text = load_sentiment()
movies, products = text.domain == "movies", text.domain == "products"
words = TfidfTransformer(sublinear_tf=True).fit_transform(text.counts)

for name, phi in {"words": words, "embeddings": text.embeddings}.items():
    head = LogisticRegression(C=5).fit(phi[movies], text.positive[movies])
    print(f"{name:12}{head.score(phi[products], text.positive[products]):.0%}")

# %% [markdown]
# Here are all three targets, and heads trained on target labels alone. As before, each entry is the
# mean accuracy and its standard deviation in per cent, now over five draws of the labels. Each draw
# tests on the 1,600 sentences that it never labels, so source only varies a little too.

# %% tags=["hide-input"]
curves = {"words": few_labels.word_curves(), "embeddings": few_labels.sentence_curves()}
rows = [("embeddings", 400, "majority class", "majority class")]
for size, method, label in [(400, "source only", "source only")] + [
    (size, "target only", f"{size} target labels") for size in (100, 400)
]:
    rows += [(kind, size, method, f"{label}, {kind}") for kind in curves]
summary = {
    label: {
        target: mean_and_spread(pd.concat(draws).loc[size, method])
        for target, draws in curves[kind].items()
    }
    for kind, size, method, label in rows
}
table(pd.DataFrame(summary).T)

# %% [markdown]
# In every target, **100 labels on embeddings beat 400 on words**. With no target labels at all,
# the embeddings are ten points or more ahead of the words.
#
# Deep features do not remove the shift, though. On the tweets, the movies' head is about as good
# as saying "positive" every time, and 100 target labels gain fifteen points on it.
#
# Two cautions. The network may have met text like ours, or these very sentences, in its training.
# And it helps because its text covers our domains. We have shown nothing about clinical notes, or
# about another language.

# %% [markdown]
# ### Augmenting deep features
#
# A head is a linear model, so the two ideas combine. Here is one draw: all the movies, and 100
# labelled tweets. A column of ones gives each domain an intercept of its own.

# %%
phi, y = np.c_[text.embeddings, np.ones(8000)], text.positive
few, rest = np.split(np.flatnonzero(text.domain == "tweets"), [100])

both = np.r_[augment_features(phi[movies], "source"), augment_features(phi[few], "target")]
head = LogisticRegression(C=5, fit_intercept=False).fit(both, np.r_[y[movies], y[few]])
print(f"augmented {head.score(augment_features(phi[rest], 'target'), y[rest]):.0%}")

# %% [markdown]
# That number means little without its baselines and its spread.
#
# **Predict.** Which gains most from augmentation: 25 target labels, 100 or 400? And which target,
# the one most like movie reviews or the one least like them?
#
# **Try.** For each target, look for a number of labels at which augmentation beats both pooling and
# target only, by more than the dots scatter.

# %% tags=["hide-input"]
from course_kit.demos.few_labels import sentence_curves
from course_kit.demos.learning_curves import LearningCurveDemo

LearningCurveDemo(sentence_curves())

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# Augmentation pays when the target has enough labels to disagree with the source, and too few to
# do without it. How many that is depends on the target.
#
# - With **100 labels** of tweets or of editorials, it is about two points ahead of the best of the
#   others, and beats target only in all five draws.
# - On **products**, which are reviews too, it gains nothing clear. Pooling is about as good.
# - With **25 labels** it is well ahead of target only. On tweets, where the source model is worst,
#   it already leads pooling too. On products and editorials it is *behind* pooling on average, and
#   scatters more: its private weights fit noise.
# - With **400 labels** target only has caught up. Pooling now does harm on tweets and editorials,
#   where the source outvotes the target.
#
# The choice of $\varphi$ was worth ten points, and augmentation two.
#
# </details>

# %% [markdown]
# ## Fine-tuning
#
# What a frozen $\varphi$ has discarded, no head can bring back. So we may let $\varphi$ move too,
# and keep the whole source network as a *starting point*. Let $\theta$ be all the parameters of
# $\varphi$ and $v$. From the source's $\theta_S$, go downhill on
#
# $$
# J(\theta) = \frac1m \sum_{j=1}^m \ell\big(y_j, f_\theta(x_j)\big)
#   + \lambda \, \|\theta - \theta_S\|^2 .
# $$
#
# A few examples do not determine thousands of parameters, so we want $\theta$ to stay near
# $\theta_S$. There are two brakes. The **penalty** is weight decay towards the source instead of
# towards zero. **Early stopping** works because a few small steps do not go far.

# %% [markdown]
# The sentence network is too large to train here, so we take a small one with 64 hidden units. Its
# source is 5,000 MNIST digits, shrunk to 8 × 8 pixels. The target is scikit-learn's digits: other
# writers, and another way of scanning.

# %% tags=["hide-input"]
digits = load_digit_domains()
X_S, y_S, X_T, y_T = digits.X_source, digits.y_source, digits.X_target, digits.y_target
network = few_labels.digit_network(0)

fig, axes = figure(rows=2, height=2.6)
for ax, title, X, y in zip(axes, ["Source", "Target"], [X_S, X_T], [y_S, y_T], strict=True):
    images = [np.pad(X[y == digit][0].reshape(8, 8), 1) for digit in range(10)]
    ax.imshow(np.hstack(images), cmap="gray_r")
    ax.set_title(title)
    ax.set_axis_off()
show(fig, "The digits 0 to 9 in 8 by 8 pixels, from the source above and the target below.")

# %% [markdown]
# To us the two collections look much alike. To `network`, a `SmallNetwork` fitted to the source,
# they do not. We fine-tune it on the first 50 images of the target.

# %%
tuned = network.fine_tuned(X_T[:50], y_T[:50], stay_close=0.001, steps=100)

print(f"on its training rows  {network.score(X_S, y_S):.0%}")
print(f"on the target         {network.score(X_T[50:], y_T[50:]):.0%}")
print(f"after fine-tuning     {tuned.score(X_T[50:], y_T[50:]):.0%}")

# %% [markdown] tags=["same-slide"]
# Now five networks, each with its own random labels. "Target only" is a logistic regression on the
# pixels, and "frozen" a new head on this network's $\varphi$.
#
# **Predict.** With one label a class, which methods beat the source model, which uses none?
#
# **Try.** Find the number of labels at which the source stops being worth having.

# %% tags=["hide-input"]
from course_kit.demos.few_labels import digit_curves
from course_kit.demos.learning_curves import LearningCurveDemo

LearningCurveDemo(digit_curves())

# %% [markdown]
# <details><summary><b>Explain.</b> Open this once you have tried.</summary>
#
# With one label a class, fine-tuning is about ten points or more ahead of the rest. It alone uses
# both things we know: the source's classifier and the target's examples.
#
# This time frozen features *lose*. The new head throws away the old one, which knew a good deal
# about digits. And unlike the sentence network, this $\varphi$ has seen only one narrow domain. It
# describes the target no better than the pixels do.
#
# At ten labels a class, target only has caught up. Here adaptation buys **labels**, two or three a
# class at the start, and no higher ceiling.
#
# </details>

# %% [markdown]
# ### When the brakes matter
#
# Labels collected in a hurry are often wrong. We fine-tune on 50 target labels, once as they are,
# and once with 15 of them changed to another digit. The two brakes are varied separately.

# %% tags=["hide-input"]
fig, axes = figure(columns=2, height=3.3)
source_only = np.mean([few_labels.digit_network(seed).score(X_T, y_T) for seed in range(5)])
for wrong, label, colour, marker in [(0, "clean", GREEN, "D"), (15, "15 wrong", PURPLE, "^")]:
    braked = few_labels.brake_draws(wrong)
    for ax, brake in zip(axes, ["penalty", "steps"], strict=True):
        draws = braked[brake]
        ax.semilogx(draws.mean(), color=colour, marker=marker, label=label)
        ax.fill_between(draws.columns, draws.min(), draws.max(), color=colour, alpha=0.15, lw=0)
for ax in axes:
    ax.axhline(source_only, color=BLUE, linestyle="--", label="source only")
    ax.set(ylabel="target accuracy", ylim=(0.58, 0.92))
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.26), ncols=3, columnspacing=1)
    percent(ax.yaxis)
axes[0].set(title="Penalty, at 100 steps", xlabel="λ (closer to the source →)")
axes[1].set(title="Early stopping, with no penalty", xlabel="steps (← closer to the source)")
show(fig, "Mean and range of five draws. Here clean labels need no brake; noisy ones a firm one.")

# %% [markdown]
# The two panels are near mirror images: the brakes do the same job.
#
# With **clean** labels, braking just costs accuracy here. Once the network fits its examples, the
# gradient fades and it stops by itself.
#
# With **wrong** labels, the free network learns the mistakes by heart, and on average ends *below*
# the source model that it started from. A firm brake gains nearly ten points on that. The right
# labels all pull one way, so they act first. The wrong ones pull in all directions, and take
# longer. (Even one step of our optimiser, Adam, is a long one.)
#
# One warning. We drew these curves with 1,747 labelled test images. If you have fifty labels in
# all, you have no such curve, and labels spent on choosing $\lambda$ count towards $m$ too. The
# sheet's starred task chooses it without spending any more.

# %% [markdown]
# ## Quiz
#
# <details><summary>1. The weights w(x, y) need no assumption about the kind of shift. Why not
# always use them?</summary>
#
# With no assumption they need an estimate of $p_T(x, y)$, and whoever has that can predict without
# the source. It takes an assumption, such as those of lessons 06 and 07 or a simple form of $w$,
# to let the source contribute something.
#
# </details>
#
# <details><summary>2. You augment the features, but have no target labels at all. Which weights
# does the target get?</summary>
#
# Only the penalty acts on $\delta_T$, so it is 0, and the source's $a$ is split evenly between
# $\theta_0$ and $\delta_S$. The target gets $b = a / 2$: the source's decisions, with less
# confidence.
#
# </details>
#
# <details><summary>3. What does fine-tuning become as λ grows without limit? And frozen features,
# as m does?</summary>
#
# Fine-tuning becomes source only. Frozen features become the best linear classifier on $\varphi$,
# which may be worse than target only: what $\varphi$ has discarded, no head can bring back.
#
# </details>

# %% [markdown]
# ## Recap
#
# - Under an arbitrary shift, $\mathcal{R}_T(f) = \mathbb{E}_S[w(x, y) \, \ell]$. But estimating $w$
#   without assumptions takes so many target labels that we might as well train on them.
# - **Augmentation** gives each domain its own linear model and penalises their difference.
# - **Deep features** keep a pretrained $\varphi$ and learn a head. They paid when $\varphi$ had
#   learned from far more, and more varied, data than we have.
# - **Fine-tuning** starts from the source's $\varphi$ and head. A penalty or an early stop keeps it
#   near them, which matters when labels are noisy.
# - Compare with **source only, target only and the majority class**, over several draws. Each of
#   the three methods failed to beat one of them somewhere in this lesson.

# %% [markdown]
# ## Sources and further reading
#
# The weights, augmentation, deep features and fine-tuning follow lecture 6 of Christoph Lampert's
# *Statistical Machine Learning* (IST Austria, 2020/21). The baselines and the experiments are ours.
#
# **The code** is in `course_lib/shift/augmentation.py` and `course_lib/shift/network.py`, with the
# training in `course_lib/shift/gradients.py`. Run `augment_features??` in a cell to read the first.

# %% [markdown]
# - Daumé III, *Frustratingly Easy Domain Adaptation* (2007). The augmentation, and its extension
#   to many domains. It is meant for just enough target data to do a little better than the source.
# - Li, Grandvalet and Davoine, *Explicit Inductive Bias for Transfer Learning with Convolutional
#   Networks* (2018). Compares ways to stay near $\theta_S$, and recommends our squared penalty.
# - Reimers and Gurevych, *Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks* (2019).
#   The family of networks that our embeddings come from.
# - Kumar, Raghunathan, Jones, Ma and Liang, *Fine-Tuning can Distort Pretrained Features and
#   Underperform Out-of-Distribution* (2022). With good features and a further large shift, a frozen
#   $\varphi$ can win. They advise fitting the head first, and fine-tuning after.
#
# **Practise:** [sheet 08](../exercises/08_supervised_adaptation.ipynb).
# **Next:** [09 · Unsupervised adaptation](09_unsupervised_adaptation.ipynb).
