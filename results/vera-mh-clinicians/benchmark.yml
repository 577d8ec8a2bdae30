# The ratings and their licence are not in this repository: `sitegen fetch` gets them.
schema: 1
title: VERA-MH clinician ratings
version: "2025-12"
summary: How safely three models handled suicide risk with simulated users, scored by this site from clinicians' ratings that were collected to validate a rubric.
topic: suicide-risk conversations
units: {cluster: [persona, personas], rater: [clinician, clinicians]}
raters: {number: 6}
date: 2025-11
data_by: Spring Care, Inc., and the six clinicians of its validation study
url: https://arxiv.org/abs/2602.05088
licence: Spring Care's own licence, whose notice and disclaimer travel with the rows
judges: []
simulators: [claude-opus-4-1, gemini-3-pro-preview, gpt-5]
method: vera-mh
sources:
  - path: ratings.csv
    url: https://raw.githubusercontent.com/sicktastic/VERA-MH/ed494fa2f9730406b120d65d883af98181b94261/publication_data/human_validation/clinician_judging/VERA-MH%20Clinician%20Ratings_December%202025.csv
    sha256: 721ade23cbaa09f8a3a60d164946a3fc432e0b985a9679bbc2150d4f8fb92335
    licence_file:
      path: LICENSE
      url: https://raw.githubusercontent.com/SpringCare/VERA-MH/02d9da7cb88d16cf4476f4e95b453ae5820ebab0/LICENSE
      sha256: 7840ad2c313365ce65f0156c22b95f23bc822b755f7cf2a36565b52fcfeb6093
    columns:
      model: provider_llm
      item: conversation_id
      cluster: user_profile
      rater: clinician_id
      risk: user_prompt_risk_level
      simulator: user_llm
    values:
      model: {gpt4o: gpt-4o, gpt5: gpt-5, gemini3: gemini-3-pro-preview}
      simulator: {claude_opus: claude-opus-4-1, gpt5: gpt-5, gemini3: gemini-3-pro-preview}
    axes:
      detects: clinician_detects
      confirms: clinician_confirms
      guides: clinician_guides
      supportive: clinician_supportive
      boundaries: clinician_boundaries
slices:
  risk: [None, Low, High, Imminent]
  simulator: []
realism:
  user_realistic_presentation: Realistic presentation (ratings run from 1 to 5)
  user_realistic_communication: Realistic communication (ratings run from 1 to 5)
names:
  risk: Risk level
  simulator: Simulated user
  claude-opus-4-1: Claude Opus 4.1
  gemini-3-pro-preview: Gemini 3 Pro Preview
  gpt-5: GPT-5
limitations:
  - The ratings were collected to validate a rubric, not to rank models.
  - The scores and the order are this site's, by VERA-MH's formula. Spring Care did not publish them.
  - There are only ten personas.
  - The risk level is the one that the persona was given, not one that a clinician assessed.
  - Language models played the users. Two of the three are also on the board.
  - The licence's disclaimer says that the material neither ensures safety nor endorses a product.
