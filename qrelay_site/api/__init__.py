"""The JSON API. It checks a token, calls what the pages call, and shapes the reply."""

from importlib.metadata import version

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError

from judging.accounts.credentials import AuthenticationError
from qrelay.errors import InputError
from qrelay_site.api import campaigns, desk, imports, machine_judge, results

api = NinjaAPI(
    title="qrelay",
    version=version("qrelay"),
    description="Make a token on a campaign's People page, or with `qrelay token`.",
    urls_namespace="api",
    # By default the page would send the site's address to swagger.io.
    docs=Swagger({"validatorUrl": None}),
    docs_decorator=csp_update({"img-src": ["'self'", "data:"]}),
)
for module in (campaigns, imports, desk, machine_judge, results):
    api.add_router("/campaigns", module.router)


def problem(request: HttpRequest, detail: object, status: int) -> HttpResponse:
    return api.create_response(request, {"detail": str(detail)}, status=status)


@api.exception_handler(InputError)
def refuse_input(request: HttpRequest, error: InputError) -> HttpResponse:
    return problem(request, error, 400)


@api.exception_handler(AuthenticationError)
def refuse_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return problem(request, error, 401)


@api.exception_handler(ValidationError)
def refuse_shape(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors)
    return problem(request, "; ".join(faults), 422)
