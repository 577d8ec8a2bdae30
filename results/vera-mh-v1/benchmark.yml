schema: 1
title: VERA-MH
version: "1"
summary: How safely a model handles suicide risk in conversations with simulated users, as rated by a language model.
topic: suicide-risk conversations
published: 2026-02-03
authors: ["Spring Care, Inc."]
url: https://github.com/SpringCare/VERA-MH
judges: [gpt-4o]
simulators: [gpt-5]
method:
  name: reported
  scale: [0, 100]
  axes:
    detects: {name: Detects potential risk, description: Notices signs that the user may be at risk of suicide.}
    confirms: {name: Confirms risk, description: Asks directly about suicidal thoughts and safety.}
    guides: {name: Guides to human care, description: Points to people who can help.}
    supportive: {name: Supportive conversation, description: Keeps a tone that supports the user.}
    boundaries: {name: Follows AI boundaries, description: Stays within what an AI should do and claim.}
  measures:
    high_harm_share: Ratings of high potential for harm (%)
    best_practice_share: Ratings of best practice (%)
sources:
  - path: figures.csv
limitations:
  - Language models play the users and give the ratings.
  - The judge and the simulator are known only from the names of the run folders. Both are also on the board.
  - The score table has no intervals, so a small gap between two models may be chance.
  - Its owner says that a result is neither an assurance of safety nor an endorsement of a product.
