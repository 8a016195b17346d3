"""Where GitHub, GitLab and Argo CD announce deployments. Each proves itself in its own way, in place of a caller."""

import asyncio
import hmac
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from urllib.parse import parse_qs

from fastapi import APIRouter, Request

from rootcall.policy.authentication import UnauthenticatedError
from rootcall.schema.base import Model
from rootcall.schema.config.releases import DeploymentSender
from rootcall.service.alerts.payloads import decode
from rootcall.service.api.callers import Running
from rootcall.service.releases.senders import Deployment, from_argocd, from_github, from_gitlab
from rootcall.service.runtime import Runtime
from rootcall.service.store.deliveries import first_value

router = APIRouter(tags=["intake"])

OPEN_PATHS = ("/changes/github", "/changes/gitlab", "/changes/argocd")


class Acknowledgement(Model):
    """A message that is passed over still gets a 200: GitLab turns off a webhook that keeps failing."""

    accepted: int = 0  # the services that it is a release of
    passed_over: str | None = None  # why; the sender's list of deliveries shows it


@router.post("/changes/github")
async def deployment_from_github(request: Request, runtime: Running) -> Acknowledgement:
    """GitHub's `deployment_status` webhook, signed in `X-Hub-Signature-256`."""
    body, given = await request.body(), request.headers.get("x-hub-signature-256", "")
    sender = _proven(runtime, "github", given, lambda secret: "sha256=" + hmac.new(secret, body, "sha256").hexdigest())
    if request.headers.get("x-github-event") != "deployment_status":
        return Acknowledgement(passed_over="It is no deployment_status event.")
    if body.startswith(b"payload="):  # a new webhook's content type, unless JSON is chosen
        body = parse_qs(body.decode(errors="replace")).get("payload", [""])[0].encode()
    return await _accept(runtime, sender, from_github(await asyncio.to_thread(decode, body)))


@router.post("/changes/gitlab")
async def deployment_from_gitlab(request: Request, runtime: Running) -> Acknowledgement:
    """GitLab's deployment events, with the secret token in `X-Gitlab-Token`."""
    sender = _proven(runtime, "gitlab", request.headers.get("x-gitlab-token", ""), bytes.decode)
    if request.headers.get("x-gitlab-event") != "Deployment Hook":
        return Acknowledgement(passed_over="It is no Deployment Hook.")
    deployment = from_gitlab(await asyncio.to_thread(decode, await request.body()))
    if deployment.state in ("running", "success") and deployment.changes(sender):
        # Only the message that it is running says when it began.
        began_at = await runtime.database.run(first_value, deployment.id, deployment.began_at.isoformat())
        deployment = replace(deployment, began_at=datetime.fromisoformat(began_at))
    return await _accept(runtime, sender, deployment)


@router.post("/changes/argocd")
async def deployment_from_argocd(request: Request, runtime: Running) -> Acknowledgement:
    """Argo CD's notification, with the secret as a bearer token."""
    given = request.headers.get("authorization", "")
    sender = _proven(runtime, "argocd", given, lambda secret: f"Bearer {secret.decode()}")
    return await _accept(runtime, sender, from_argocd(await asyncio.to_thread(decode, await request.body())))


def _proven(runtime: Runtime, name: str, given: str, expected: Callable[[bytes], str]) -> DeploymentSender:
    """A stranger is not told whether the sender is configured."""
    sender: DeploymentSender | None = getattr(runtime.config.releases, name)
    secret = sender.secret.get_secret_value().strip().encode() if sender else b""
    # Headers are decoded as Latin-1, so this gives back the bytes that were sent.
    if sender is None or not hmac.compare_digest(expected(secret).encode(), given.encode("latin-1")):
        raise UnauthenticatedError("The signature or token does not match.", f"Check releases.{name}.secret.")
    return sender


async def _accept(runtime: Runtime, sender: DeploymentSender, deployment: Deployment) -> Acknowledgement:
    if not (changes := deployment.changes(sender)):
        return Acknowledgement(passed_over="No entry under services has this project and environment.")
    if not deployment.succeeded:
        return Acknowledgement(passed_over="The deployment has not succeeded.")
    receipt = await runtime.intake.accept_changes(changes, deployment=deployment.id)
    return Acknowledgement(accepted=receipt.accepted)
