"""The numbers of OpenAlex's catch-all ids, which stand for no work and no journal."""

PLACEHOLDER_WORK = 4285719527
PLACEHOLDER_SOURCE = 4317411217
