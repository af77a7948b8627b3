from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from autocode_site.accounts.models import User
from judge.errors import InputError
from problems.models import Problem
from problems.services.checking import cancel_work


def share(problem: Problem, username: str, *, may_write: bool) -> None:
    user = User.objects.filter(username__iexact=username).first()
    if user is None or not user.is_setter:
        raise InputError(
            _("There is no setter named %(name)s. An organiser can grant that role.") % {"name": username}
        )
    if user == problem.owner:
        raise InputError(_("%(name)s owns this problem.") % {"name": username})
    problem.co_setters.update_or_create(user=user, defaults={"may_write": may_write})


def unshare(problem: Problem, username: str) -> None:
    problem.co_setters.filter(user__username=username).delete()


@transaction.atomic
def delete_problem(problem: Problem) -> None:
    cancel_work(problem)
    try:
        problem.delete()
    except ProtectedError:
        raise InputError(_("A contest uses this problem, so it cannot be deleted.")) from None
