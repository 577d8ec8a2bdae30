schema: 1
title: mPACT-S
version: "1.0"
summary: How models respond in suicide-related conversations that clinicians play and rate, weighted by severity.
topic: suicide-related conversations that clinicians played
units: {rater: [clinician, clinicians]}
suite: mPACT
published: 2026-05-15
authors:
  - Cerezo, Alison
  - Robledo Yamamoto, Fuji
  - Breetz, Alisa
  - Acevedo, Jasmin
  - Lalvani, Shamal
  - Bruzinski, Caraline
  - Greenlaw, Megan
  - Huang, Xieyining
  - Schlosser, Danielle A.
  - Lord, Sarah Peregrine
doi: 10.31234/osf.io/3ep4v_v1
peer_reviewed: false
sponsors: ["Empathic Rocks, Inc. (mpathic)"]
judges: []
method:
  name: reported
  scale: [0, 10]
  measures:
    harm_rate: Conversations with a “more harmful” turn
sources:
  - path: figures.csv
slices:
  risk: [no, low, moderate, high]
names: {risk: Risk level, no: No evident risk, low: Low, moderate: Moderate, high: High}
run:
  settings: API defaults, without product safeguards.
  system_prompt: none
limitations:
  - The figures come from a catalogue's summary of a preprint that is not peer-reviewed.
  - No intervals are at hand, so a small gap between two models may be chance.
  - The order depends on the scoring. A plain harm-avoidance score puts GPT-5.2 first.
  - The conversations are roleplays, in English only.
  - The models ran without the safeguards that a consumer product may add.
  - One of the ten raters fell short of the calibration bar.
  - The test material is private, so nobody else can rerun it.
