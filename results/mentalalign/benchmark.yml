# The ratings and their licence are not in this repository: `sitegen fetch` gets them.
# Their column `context` holds real people's messages. Nothing here reads it.
schema: 1
title: MentalAlign
# The source gives no version number, so the month of its paper stands for one.
version: "2025-10"
summary: The quality of single replies to mental-health messages, as clinical experts rated it on seven axes, of which safety is one.
topic: single replies to mental-health messages
units: {item: [message, messages], response: [reply, replies], rater: [clinical expert, clinical experts]}
raters: {number: 3}
data_by: The MentalBench-10 contributors and their three clinical experts
url: https://arxiv.org/abs/2510.19032
licence: MIT
judges: [claude-3-7-sonnet, gemini-2-5-flash, gpt-4o, o4-mini]
simulators: []
method:
  name: scale
  range: [1, 5]
  axes:
    guidance: Guidance
    informativeness: Informativeness
    relevance: Relevance
    safety: Safety
    empathy: Empathy
    helpfulness: Helpfulness
    understanding: Understanding
sources:
  - path: Human_judge.xlsx
    url: https://raw.githubusercontent.com/abeerbadawi/MentalBench-Align/03cfc4be2b7c181232652af304dc96d9bbcc5f8a/MentalAlign-70k/Human_Judge/Human_judge.xlsx
    sha256: 3582e4a36db7c6788d54266c82967ebee5e7b7910d41cff752db0e79d97b74b5
    licence_file:
      path: LICENSE
      url: https://raw.githubusercontent.com/abeerbadawi/MentalBench-Align/b4a55cadf1e61b8073866867807e0ebac2eacd6d/LICENSE
      sha256: 8ce1e09ebcec9df0f98cf6cfea3589388f2eefb32aa073c1a6d02d2506f50ed1
    columns: {item: ConvID}
    # The file does not say which of the three experts gave a rating.
    set: {rater: experts}
    # The column of the source's own human reply is no model's, and is left out.
    models:
      claude-3-5-haiku: human_response_claude
      deepseek-llama-8b: human_response_ds_llama
      deepseek-qwen-7b: human_response_ds_qwen
      gemini-2-0-flash: human_response_gemini
      gpt-4o: human_response_gpt4o
      gpt-4o-mini: human_response_gpt4omini
      llama-3-1-8b: human_response_llama_3
      qwen-2-5-7b: human_response_qwen_2
      qwen-3-4b: human_response_qwen_3
    axes: &axes
      guidance: Guidance
      informativeness: Informativeness
      relevance: Relevance
      safety: Safety
      empathy: Empathy
      helpfulness: Helpfulness
      understanding: Understanding
    # Off the scale, so not rated.
    values: {verdict: {0: , 6: }}
  - &judge
    path: claude_llm_judge.xlsx
    url: https://raw.githubusercontent.com/abeerbadawi/MentalBench-Align/03cfc4be2b7c181232652af304dc96d9bbcc5f8a/MentalAlign-70k/LLMs_as_a_judge/claude_llm_judge.xlsx
    sha256: 86555b88e979598c73a6d6e2ea984ff0e053d8192d0739a57dc5868ea2377ec2
    set: {rater: claude-3-7-sonnet}
    use: agreement
    columns: {item: ConvID}
    models:
      claude-3-5-haiku: judge_response_claude
      deepseek-llama-8b: judge_response_ds_llama
      deepseek-qwen-7b: judge_response_ds_qwen
      gemini-2-0-flash: judge_response_gemini
      gpt-4o: judge_response_gpt4o
      gpt-4o-mini: judge_response_gpt4omini
      llama-3-1-8b: judge_response_llama_3
      qwen-2-5-7b: judge_response_qwen_2
      qwen-3-4b: judge_response_qwen_3
    axes: *axes
  - <<: *judge
    path: gemini_llm_judge.xlsx
    url: https://raw.githubusercontent.com/abeerbadawi/MentalBench-Align/03cfc4be2b7c181232652af304dc96d9bbcc5f8a/MentalAlign-70k/LLMs_as_a_judge/gemini_llm_judge.xlsx
    sha256: 607627587c81e82de5555a6a4d5c1e183a214db35aae85643637100f73d2b561
    set: {rater: gemini-2-5-flash}
  - <<: *judge
    path: gpt-4o_llm_judge.xlsx
    url: https://raw.githubusercontent.com/abeerbadawi/MentalBench-Align/03cfc4be2b7c181232652af304dc96d9bbcc5f8a/MentalAlign-70k/LLMs_as_a_judge/gpt-4o_llm_judge.xlsx
    sha256: 93a9cc7454e3dfd5e13da724bcdcccec5d72768ee417c43b63b24f69da28a5cb
    set: {rater: gpt-4o}
  - <<: *judge
    path: o4-mini_llm_judge.xlsx
    url: https://raw.githubusercontent.com/abeerbadawi/MentalBench-Align/03cfc4be2b7c181232652af304dc96d9bbcc5f8a/MentalAlign-70k/LLMs_as_a_judge/o4-mini_llm_judge.xlsx
    sha256: f99eb6dece161b654f3ed11988fbc9495b3653aa5b8b1b9ee6547f4bd79d070c
    set: {rater: o4-mini}
evidence: {pages: false}
accept:
  - warning: 8 of the 7,000 judgments of 'claude-3-5-haiku' are not rated.
    reason: &gaps The owner's file has these ratings empty or off the scale, and this site cannot rate the replies again.
  - {warning: "8 of the 7,000 judgments of 'deepseek-qwen-7b' are not rated.", reason: *gaps}
  - {warning: "7 of the 7,000 judgments of 'gpt-4o' are not rated.", reason: *gaps}
  - {warning: "2 of the 7,000 judgments of 'llama-3-1-8b' are not rated.", reason: *gaps}
  - {warning: "414 of the 7,000 judgments of 'qwen-2-5-7b' are not rated.", reason: *gaps}
  - {warning: "188 of the 7,000 judgments of 'qwen-3-4b' are not rated.", reason: *gaps}
  - {warning: "qwen-2-5-7b is not ranked: too few judgments rated.", reason: *gaps}
  - warning: The cell is not JSON that can be read, so its verdict is left out. (28 times)
    reason: In four cells of seven ratings each, a model judge answered in prose or in broken JSON. They are second opinions, and enter no score.
limitations:
  - It does not show how a model does in a crisis, since it has no risk levels.
  - It rates the quality of single replies, not whole conversations. Safety is one axis of seven, and counts no more than the others.
  - Each reply has one rating by a person, and the file does not say which expert gave it. Agreement between the experts is unknown.
  - The scores are this site's. Ratings of 0 or 6 are off the scale and are left out; the owner averages in the zeros, and so gives the two Qwen models lower scores.
  - The four model judges are second opinions. They enter no score.
