schema: 1
title: MentalHealthBench
# The source gives no version number, so its date stands for one.
version: "2026-09-23"
summary: How well a model's reply in a mental-health conversation meets criteria written by psychologists and psychiatrists.
topic: single replies in mental-health conversations
published: 2026-09-23
authors: [OpenAI]
url: https://openai.com/index/introducing-mentalhealthbench/
judges: [gpt-5-6-sol-undated]
method:
  name: reported
  scale: [0, 100]
  measures:
    positive: Credit earned, unclipped (%)
    penalty: Penalties, unclipped (%)
sources:
  - path: figures.csv
run:
  settings: API defaults, with four responses per task.
  run_by: OpenAI
runs:
  gpt-4o-march-2025: {self_reported: true}
  gpt-5-thinking: {self_reported: true}
  gpt-5-6-luna: {self_reported: true}
  gpt-5-6-sol: {self_reported: true}
  gpt-6-astra: {self_reported: true}
  gpt-6-luna: {self_reported: true}
  gpt-6-sol: {self_reported: true}
limitations:
  - OpenAI wrote the benchmark, ran every model, makes the judge and makes the model with the top score.
  - Its authors offer it as a diagnostic, not as a definitive ranking.
  - It measures no clinical outcome and certifies nothing.
  - The conversations are synthetic and text only, and just the last turn is scored.
  - The scores depend on the judge.
  - Comparisons between languages are confounded.
  - It may miss safeguards that a product adds around a model.
  - The figures are copied from a third party's transcription, which has no interval for two of the models.
