"""What a daemon does first when its database turns out to be a backup."""

import logging
from datetime import datetime

from jantaku.language import Words
from jantaku.parlor.table import Table
from jantaku.store.high_water import Restore
from jantaku.store.notices import NoticeKind
from jantaku.store.store import Store

log = logging.getLogger(__name__)


def own_up_to_restore(store: Store, now: datetime) -> None:
    """Skips the lost ids and tells staff. The games come back by themselves, from the journals."""
    if restore := store.high_water.restore:
        words = _restored(restore)
        with store.transaction():
            store.high_water.skip_lost_ids()
            for row in store.tables():
                if not row.archived:
                    Table(store, row).tell_staff(NoticeKind.RESTORED, words, now)
        log.warning("%s", words.en)
    store.high_water.note()


def _restored(restore: Restore) -> Words:
    first, last = restore.kept.get("games", 0) + 1, restore.void["games"]
    return Words(
        "データベースがバックアップの時点に戻りました。その後のゲームは卓の記録から作り直しますが、"
        f"スタッフによる修正や設定の変更は失われています。ゲーム番号{first}〜{last}は無効になり、"
        "作り直したゲームには新しい番号が付きます。",
        "The database has gone back to a backup. Games since then are rebuilt from the tables' "
        "journals, but what staff entered or changed since then is lost. "
        f"Game ids {first} to {last} are void, and the rebuilt games get new ones.",
    )
