package app.baleen.workspace

import com.google.android.gms.tasks.Tasks
import com.google.mlkit.vision.common.InputImage
import com.google.mlkit.vision.text.TextRecognition
import com.google.mlkit.vision.text.chinese.ChineseTextRecognizerOptions
import org.json.JSONArray
import org.json.JSONObject
import java.util.concurrent.TimeUnit

/** OCR, on the phone itself. */
internal class Scans {
    private val recognizer = TextRecognition.getClient(ChineseTextRecognizerOptions.Builder().build())

    /** The words of an NV21 frame, each as a `SeenWord` of the extract crate. */
    fun read(frame: ByteArray, width: Int, height: Int): String {
        val image = InputImage.fromByteArray(frame, width, height, 0, InputImage.IMAGE_FORMAT_NV21)
        val page = Tasks.await(recognizer.process(image), 2, TimeUnit.MINUTES)
        val words = JSONArray()
        for ((blockNumber, block) in page.textBlocks.withIndex()) {
            for ((lineNumber, line) in block.lines.withIndex()) {
                for (word in line.elements) {
                    val box = word.boundingBox ?: line.boundingBox ?: continue
                    val edges = JSONArray(listOf(box.left, box.top, box.right, box.bottom))
                    val place = JSONObject().put("block", blockNumber).put("line", lineNumber)
                    words.put(place.put("edges", edges).put("text", word.text))
                }
            }
        }
        return words.toString()
    }
}
