"""The actions server. It has no tools until an action is declared, and none that acts until the mode allows it."""

from rootcall.policy.tool import Tool
from rootcall.schema.config.root import Config
from rootcall.servers.kit.toolset import Toolset


def build(config: Config) -> Toolset:
    if not config.actions.declared:
        return Toolset("actions", "", [])
    # These load SQLAlchemy, which only those who declare an action should wait for.
    from rootcall.servers.actions.doctor import examine
    from rootcall.servers.actions.tools import Actions

    actions = Actions(config)
    tools = [
        Tool(actions.list_actions),
        Tool(actions.plan_action, paged=False, read_only=False),
        Tool(actions.get_action, paged=False),
    ]
    if config.actions.executes:
        tools += [
            Tool(actions.execute_action, paged=False, read_only=False, offered=actions.executable),
            Tool(actions.revert_action, paged=False, read_only=False, offered=actions.revertible),
        ]
    return Toolset(
        name="actions",
        instructions="Actions: list_actions, then plan_action. Only a person approves a plan, and no tool can.",
        tools=tools,
        doctor=lambda _: examine(config, actions.catalogue, actions.ledger),
        close=actions.close,
    )
