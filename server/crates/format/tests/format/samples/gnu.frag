void
main()
{
  if (near)
    {
      for (int i = 0; i < 2; i++)
        {
          color *= 2.0;
        }
    }
  else
    {
      discard;
    }
}
