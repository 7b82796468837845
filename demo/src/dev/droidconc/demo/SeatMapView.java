package dev.droidconc.demo;

import static dev.droidconc.demo.Screening.COLUMNS;
import static dev.droidconc.demo.Screening.ROWS;

import android.content.Context;
import android.graphics.Canvas;
import android.graphics.Paint;
import android.util.AttributeSet;
import android.view.MotionEvent;
import android.view.View;

/** Draws the auditorium and lets the user pick one free seat. To the framework, it is a single view. */
public final class SeatMapView extends View {
    interface Listener {
        void onSelectionChanged();
    }

    private static final int NONE = -1;
    private static final int SCREEN_COLOUR = 0xFF9E9E9E;
    private static final int TAKEN_COLOUR = 0xFFE0E0E0;
    private static final int STANDARD_COLOUR = 0xFF78909C;
    private static final int RECLINER_COLOUR = 0xFFD4A017;
    private static final int SELECTED_COLOUR = 0xFF8E1B3A;

    private final Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);
    private final int seatSize;
    private final int slop;
    private int gridLeft;
    private int gridTop;
    private int selectedRow = NONE;
    private int selectedColumn = NONE;
    private Listener listener;

    public SeatMapView(Context context, AttributeSet attributes) {
        super(context, attributes);
        float density = getResources().getDisplayMetrics().density;
        seatSize = Math.round(56 * density);
        slop = Math.round(3 * density);
    }

    void setListener(Listener listener) {
        this.listener = listener;
    }

    boolean hasSelection() {
        return selectedRow != NONE;
    }

    int selectedRow() {
        return selectedRow;
    }

    int selectedColumn() {
        return selectedColumn;
    }

    void clearSelection() {
        select(NONE, NONE);
    }

    @Override
    public boolean onTouchEvent(MotionEvent event) {
        if (event.getActionMasked() != MotionEvent.ACTION_UP) return true;
        int x = (int) event.getX() - gridLeft;
        int y = (int) event.getY() - gridTop;
        int width = COLUMNS * seatSize;
        if (x < -slop || x >= width + slop || y < 0 || y >= ROWS * seatSize) return true;

        // A near miss at the end of a row counts as its last seat. This is the demo's bug: that is COLUMNS - 1.
        int column = x < width ? x / seatSize : COLUMNS;
        int row = y / seatSize;
        if (!Screening.TONIGHT.isTaken(row, column)) select(row, column);
        return true;
    }

    @Override
    protected void onSizeChanged(int width, int height, int oldWidth, int oldHeight) {
        gridLeft = (width - COLUMNS * seatSize) / 2;
        gridTop = (height - ROWS * seatSize) / 2;
    }

    @Override
    protected void onDraw(Canvas canvas) {
        int gap = seatSize / 10;
        int screenTop = gridTop - seatSize;
        paint.setColor(SCREEN_COLOUR);
        canvas.drawRect(gridLeft, screenTop, gridLeft + COLUMNS * seatSize, screenTop + gap, paint);
        for (int row = 0; row < ROWS; row++) {
            for (int column = 0; column < COLUMNS; column++) {
                int left = gridLeft + column * seatSize;
                int top = gridTop + row * seatSize;
                paint.setColor(colourOf(row, column));
                canvas.drawRoundRect(left + gap, top + gap, left + seatSize - gap, top + seatSize - gap, gap, gap, paint);
            }
        }
    }

    private int colourOf(int row, int column) {
        if (Screening.TONIGHT.isTaken(row, column)) return TAKEN_COLOUR;
        if (row == selectedRow && column == selectedColumn) return SELECTED_COLOUR;
        return Screening.hasRecliners(row) ? RECLINER_COLOUR : STANDARD_COLOUR;
    }

    private void select(int row, int column) {
        selectedRow = row;
        selectedColumn = column;
        invalidate();
        listener.onSelectionChanged();
    }
}
