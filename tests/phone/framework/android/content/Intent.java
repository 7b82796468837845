package android.content;

public class Intent {
  /** Null where another app would take the intent. */
  public Class<?> activity;

  public Intent() {}

  public Intent(Context context, Class<?> activity) { this.activity = activity; }
}
