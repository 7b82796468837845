package android.view;

import java.util.ArrayList;

public final class WindowManagerGlobal {
  private static final WindowManagerGlobal INSTANCE = new WindowManagerGlobal();

  final ArrayList<View> mViews = new ArrayList<>();

  public static WindowManagerGlobal getInstance() { return INSTANCE; }
}
