from tenants.lib.after_commit import enqueue

ACTION_TASK = "agents.tasks.carry_out_action"
CASES_TASK = "agents.tasks.run_queued_cases"
LEARN_TASK = "agents.tasks.learn"
# How many more times, a second apart, a worker looks for an article that is still being read.
PATIENCE = 30


def wake_learner(*, for_an_article: bool = False) -> None:
    enqueue(LEARN_TASK, PATIENCE if for_an_article else 0)


def wake_case_runner(organization_id: int) -> None:
    enqueue(CASES_TASK, organization_id)
