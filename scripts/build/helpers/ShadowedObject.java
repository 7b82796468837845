package org.robolectric.internal.bytecode;

/** Hides Robolectric's interface from the compiler, which would have every subclass of an abstract class implement it. */
public interface ShadowedObject {}
