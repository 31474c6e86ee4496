#include "profile/internals.h"

// Each rank may have a notice of its own, and nobody reads thousands.
enum { MAX_NOTICES_WHILE_MERGING = 40 };

static Notice *append_notice(Profile *profile, NoticeKind kind, const char *text)
{
    Notice *notice = g_malloc(sizeof *notice + strlen(text) + 1);
    notice->kind = kind;
    memcpy(notice->text, text, strlen(text) + 1);
    g_ptr_array_add(profile->notices, notice);
    return notice;
}

void profile_add_notice(Profile *profile, NoticeKind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (g_hash_table_contains(profile->internals->notices, text))
        return;
    if (!profile->internals->merged && profile->notices->len >= MAX_NOTICES_WHILE_MERGING) {
        if (profile->notices->len == MAX_NOTICES_WHILE_MERGING)
            append_notice(profile, kind, "There are more such notices; --rank shows one rank's.");
        return;
    }
    g_hash_table_add(profile->internals->notices, append_notice(profile, kind, text)->text);
}
