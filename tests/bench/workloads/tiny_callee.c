// In a file of its own, so that no compiler inlines it.
long tiny(long value)
{
    return value + 1;
}
