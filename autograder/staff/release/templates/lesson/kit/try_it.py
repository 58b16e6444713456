# A place to try things. Replace these lines with an example from a lesson, or with your own code.
# This file is not marked.
print("Hello")
