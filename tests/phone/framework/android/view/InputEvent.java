package android.view;

public class InputEvent {}
