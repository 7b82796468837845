package dev.droidconc.demo;

import android.content.Context;

/** One showing of a film: which seats are taken, and what the user has paid for theirs. */
final class Screening {
    static final int ROWS = 3;
    static final int COLUMNS = 4;
    static final Screening TONIGHT = new Screening(0b0010_0110_0001);

    private static final int STANDARD_PRICE = 9;
    private static final int RECLINER_PRICE = 14;

    private final int soldToOthers;
    private final int[] paid = new int[ROWS * COLUMNS];
    /** A bit for each seat, from the front left. */
    private int taken;

    private Screening(int soldToOthers) {
        this.soldToOthers = soldToOthers;
        taken = soldToOthers;
    }

    static boolean hasRecliners(int row) {
        return row == ROWS - 1;
    }

    static String describe(Context context, int row, int column) {
        return context.getString(R.string.seat_and_price, (char) ('A' + row), column + 1, price(row));
    }

    boolean isTaken(int row, int column) {
        return (taken >> seat(row, column) & 1) != 0;
    }

    boolean isMine(int row, int column) {
        return paid[seat(row, column)] > 0;
    }

    void book(int row, int column) {
        paid[seat(row, column)] = price(row);
        taken |= 1 << seat(row, column);
    }

    void refundAll() {
        for (int seat = 0; seat < paid.length; seat++) paid[seat] = 0;
        taken = soldToOthers;
    }

    private static int price(int row) {
        return hasRecliners(row) ? RECLINER_PRICE : STANDARD_PRICE;
    }

    private static int seat(int row, int column) {
        return row * COLUMNS + column;
    }
}
