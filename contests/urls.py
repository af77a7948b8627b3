from django.urls import include, path

from contests.views import contest, organising, problem, scoreboard, submission, submissions

_of_a_contest = [
    path("", contest.overview, name="overview"),
    path("problems/<slug:label>/", problem.problem, name="problem"),
    path("problems/<slug:label>/files/<path:path>", problem.public_file, name="file"),
    path("submissions/", submissions.submission_list, name="submissions"),
    path("submissions/<int:pk>/", submission.submission, name="submission"),
    path("submissions/<int:pk>/source", submission.source, name="source"),
    path("scoreboard/", scoreboard.scoreboard, name="scoreboard"),
    path("scoreboard.csv", scoreboard.scoreboard_csv, name="scoreboard_csv"),
    path("scoreboard/<int:team>/<slug:label>/", scoreboard.cell, name="cell"),
    path("scoreboard.json", scoreboard.scoreboard_json, name="scoreboard_json"),
    path("transcript.html", scoreboard.transcript, name="transcript"),
    path("sources.zip", scoreboard.sources, name="sources"),
    path("manage/", organising.manage, name="manage"),
    path("manage/problems/<slug:label>/", organising.change_problem, name="change_problem"),
    path("manage/retry/", organising.retry, name="retry"),
]

app_name = "contests"
urlpatterns = [
    path("", contest.contest_list, name="list"),
    path("new/", organising.new_contest, name="new"),
    path("<slug:slug>/", include(_of_a_contest)),
]
