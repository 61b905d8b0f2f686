"""python examples/diagnose.py localhost:50051 PHOTO..."""

import sys

from leafscope.client import Client, Outcome, Refusal

server, *photos = sys.argv[1:]
with Client(server) as client:
    for result in client.diagnose_many(photos):
        if isinstance(result, Refusal):
            print(result.error.message)
        elif result.outcome in (Outcome.OUTCOME_DISEASED, Outcome.OUTCOME_HEALTHY):
            print(result.image_id, result.predictions[0].label)
        else:
            print(result.image_id, result.reason)
