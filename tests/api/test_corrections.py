"""A person's correction is the answer from then on."""

SAID = {"entity": "orders", "description": "its <b>cache</b> was stale"}


def test_a_correction_leads_everywhere_outlasts_a_new_diagnosis_and_is_recalled(site):
    id = site.fire()
    path, first = f"/incidents/{id}", site.until(id, "waiting_approval")["report"]["id"]
    assert "payment-callback: a deploy broke it" in site.get("/ui/incidents").text

    site.post(f"{path}/feedback", report=first, right=False, **SAID).raise_for_status()
    assert site.until(id, "escalated")["incident"]["plan"] is None
    noted = site.post(f"{path}/feedback", report=first, right=False, comment="Flushed it.").json()["feedback"]
    assert (noted["entity"], noted["description"], noted["comment"]) == (*SAID.values(), "Flushed it.")

    site.post("/alerts", name="CallbackSlow", service="payment-callback", namespace="shop", started_at=started(site))
    site.wait_for("escalated", id=id, where=lambda incident: incident.report_id != first)
    assert site.until(id, "escalated")["incident"]["plan"] is None

    for page in ("/ui/incidents", f"/ui{path}"):
        assert "orders: its &lt;b&gt;cache&lt;/b&gt; was stale" in site.get(page).text
    chat = site.post("/chat", message="what should I do?", conversation="c", incident=id).text
    assert ("was stale" in chat, "oll back" in chat) == (True, False)
    draft = site.get(f"{path}/postmortem").text.partition("## Timeline")[0]
    assert ("was stale" in draft, "Nobody has confirmed" in draft, "The cause is in" in draft) == (True, False, False)
    assert "was stale" not in site.get("/incidents", "payments").text

    assert site.post(f"{path}/resolution", "payments").status_code == 403
    site.post(f"{path}/resolution", reason="The cache is fresh.").raise_for_status()
    assert "alice resolved it" in str(site.until(id, "closed")["timeline"])

    site.post("/alerts", name="CallbackAgain", service="payment-callback", namespace="shop", started_at=started(site))
    again = site.until(site.get("/incidents").json()["incidents"][0]["id"], "waiting_approval")
    assert id in again["report"]["hints"][0]
    assert "was stale" in again["report"]["hints"][0]


def started(site):
    window = site.runtime.chat.defaults().window
    return (window.start + window.length * 0.6).isoformat()
