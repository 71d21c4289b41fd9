"""What can become of a work."""

NEW, DUPLICATE, DOUBTFUL = "new", "duplicate", "doubtful"
NO_LOCAL_AUTHOR, NO_COLLECTION = "no local author", "no collection"
TOO_OLD, RETRACTED, REJECTED = "too old", "retracted", "rejected"
HANDED_OVER, REFUSED = "handed over", "refused"

USUAL = (NEW, DUPLICATE, DOUBTFUL, NO_LOCAL_AUTHOR, NO_COLLECTION)
ALL = (*USUAL, TOO_OLD, RETRACTED, REJECTED, HANDED_OVER, REFUSED)
