from functools import partial

from channels.db import database_sync_to_async

# By default all the sockets of a process share one thread, which 200 of them keep busy.
in_any_thread = partial(database_sync_to_async, thread_sensitive=False)
