import asyncio

from django.conf import settings

from inbox.live.layer import DrainingLayer


def test_events_that_waited_are_taken_together_and_reach_each_socket_in_order(services):
    async def play():
        layer = DrainingLayer(**settings.CHANNEL_LAYERS["default"]["CONFIG"])
        ana, bia = await layer.new_channel(), await layer.new_channel()
        for channel in (ana, bia):
            await layer.group_add("both", channel)
        for number in range(3):
            await layer.group_send("both", {"type": "changed", "number": number})
        await layer.send(bia, {"type": "recheck", "number": 3})
        first = await layer.receive(ana)
        left = await layer.connection(0).zcard(layer.prefix + layer.non_local_name(ana))
        rest = [await layer.receive(channel) for channel in [ana] * 2 + [bia] * 4]
        await layer.close_pools()
        return left, [event["number"] for event in [first, *rest]]

    assert asyncio.run(play()) == (0, [0, 1, 2, 0, 1, 2, 3])
