"""`sitegen add`: from result files to a benchmark.yml.

`gather` finds the files, `survey` sorts their tables, `mapping` and `method` work out or ask what they mean, `proposal`
puts that together, and `readback` says what the draft amounts to. Every guess is in `suggestions`, and is only ever the
suggested answer to a question.
"""
