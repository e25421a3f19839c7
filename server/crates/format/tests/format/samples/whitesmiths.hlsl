float limit(float x)
    {
    if (x > 1)
        {
        // Too much.
        return 1;
        }
    else
        {
        x *= 2;
        }
    return x;
    }
