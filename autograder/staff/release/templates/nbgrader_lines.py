# cardlab's late penalty is a share of all the marks. These lines keep it so in formgrader's
# Autograde and in the feedback.
late_penalty = "autograder.staff.gradebooks.nbgrader_plugin.LatePenalty"
c.Autograde.autograde_preprocessors.append(late_penalty)
c.GenerateFeedback.preprocessors.prepend([late_penalty])
# Markers see the work, and not the lessons around it.
c.Autograde.autograde_preprocessors.append(
    "autograder.staff.gradebooks.nbgrader_plugin.WithoutLessons"
)
