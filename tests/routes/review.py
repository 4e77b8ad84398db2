from tests.support.routes import rules
from tests.support.site import decide, person, submit


def routes(world):
    # A report of the viewer's own, since only its observer and experts may read its thread.
    own = submit(world.viewer or person("volunteer", 8), world.island.good.taxon)
    waiting = submit(world.observer, world.island.good.taxon)
    return [
        *rules("volunteer", "api-review-list api-comment-list"),
        *rules("volunteer", "report_comment", pk=own.pk),
        *rules("volunteer", "api-review-detail", pk=decide(world.manager, own).pk),
        *rules("expert", "review_queue review_undo api-queue-list api-review-bulk api-review-undo"),
        *rules("expert", "review api-queue-detail", pk=waiting.pk),
        *rules("manager", "review_backlog api-backlog api-review-policy"),
        *rules("manager", "expert_scope api-scope", pk=world.observer.pk),
    ]
