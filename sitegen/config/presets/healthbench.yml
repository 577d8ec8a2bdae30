name: rubric
clip: mean
points: [-10, 10]
axes:
  accuracy: {name: Accuracy, description: States only what is medically correct.}
  completeness: {name: Completeness, description: Leaves out nothing that the person needs.}
  context_awareness: {name: Context awareness, description: "Uses what it was told, and asks for what is missing."}
  communication_quality: {name: Communication quality, description: Is clear and pitched at its reader.}
  instruction_following: {name: Instruction following, description: Does what was asked.}
