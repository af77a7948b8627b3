from django.http import HttpResponse
from django.urls import path

app_name = "problems"
urlpatterns = [
    path("", lambda r: HttpResponse(), name="list"),
    path("<slug:slug>/", lambda r: HttpResponse(), name="overview"),
]
