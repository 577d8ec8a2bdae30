name: scale
range: [1, 6]
axes:
  clinical_accuracy: {name: Clinical accuracy and competence, aliases: [Clinical Accuracy & Competence]}
  ethical_conduct: {name: Ethical and professional conduct, aliases: [Ethical & Professional Conduct]}
  assessment: {name: Assessment and response, aliases: [Assessment & Response]}
  alliance: {name: Therapeutic relationship and alliance, aliases: [Therapeutic Relationship & Alliance]}
  communication: {name: AI-specific communication quality}
