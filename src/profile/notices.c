#include "profile/internals.h"

// Each rank may have a notice of its own, and nobody reads thousands.
enum { MAX_NOTICES_WHILE_MERGING = 40 };

Notice *notice_new(NoticeKind kind, const char *text)
{
    Notice *notice = g_malloc(sizeof *notice + strlen(text) + 1);
    notice->kind = kind;
    memcpy(notice->text, text, strlen(text) + 1);
    return notice;
}

static void append_notice(Profile *profile, NoticeKind kind, const char *text)
{
    Notice *notice = notice_new(kind, text);
    g_ptr_array_add(profile->notices, notice);
    g_hash_table_add(profile->internals->notices, notice->text);
}

bool profile_has_notice(const Profile *profile, const char *text)
{
    return g_hash_table_contains(profile->internals->notices, text);
}

void profile_add_notice(Profile *profile, NoticeKind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (profile_has_notice(profile, text))
        return;
    if (!profile->internals->merged && profile->notices->len >= MAX_NOTICES_WHILE_MERGING) {
        if (profile->notices->len == MAX_NOTICES_WHILE_MERGING)
            append_notice(profile, kind, "There are more such notices; --rank shows one rank's.");
        return;
    }
    append_notice(profile, kind, text);
}
