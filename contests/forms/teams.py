from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from autocode_site.accounts.models import User
from contests.models import Participant
from contests.roster import MAX_BYTES, roster_text
from judge.errors import InputError


class RegistrationForm(forms.ModelForm[Participant]):
    class Meta:
        model = Participant
        fields = ["name", "institution"]
        labels = {"name": _("Team name")}


class TeamForm(forms.ModelForm[Participant]):
    class Meta:
        model = Participant
        fields = ["name", "institution", "category", "status"]
        help_texts = {
            "status": _("An unofficial team is shown without a rank. A disqualified one is not shown.")
        }


class InvitationForm(forms.Form):
    username = forms.CharField(label=_("Username"), help_text=_("Of somebody who has an account."))

    def clean_username(self) -> User:
        name = self.cleaned_data["username"]
        try:
            return User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise forms.ValidationError(_("Nobody has the username %s.") % name) from None


class RosterForm(forms.Form):
    file = forms.FileField(label=_("A CSV file"), required=False)
    text = forms.CharField(
        label=_("or rows pasted from a spreadsheet"),
        required=False,
        strip=False,
        max_length=MAX_BYTES,
        widget=forms.Textarea({"rows": 8, "class": "code", "spellcheck": "false", "wrap": "off"}),
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if upload := data.get("file"):
            try:
                data["text"] = roster_text(upload.read(MAX_BYTES + 1))
            except InputError as error:
                raise forms.ValidationError(str(error)) from None
            self.data = {"text": data["text"]}  # so that a slip can be put right on the page
        elif not self.errors and not data["text"].strip():
            raise forms.ValidationError(_("Choose a file, or paste the rows."))
        return data
